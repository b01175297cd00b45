import clsx from "clsx";
import { cloneElement, type HTMLAttributes, type ReactElement, type ReactNode, useId } from "react";

type FieldProps = {
  label: string;
  hint?: ReactNode;
  error?: string;
  /** Puts the control at the right of the label, as suits a switch. */
  inline?: boolean;
  children: ReactElement<HTMLAttributes<HTMLElement>>;
};

/** Labels one control, and ties its hint or error to it. */
export function Field({ label, hint, error, inline, children }: FieldProps) {
  const id = useId();
  const noteId = error || hint ? `${id}-note` : undefined;
  const control = cloneElement(children, { id, "aria-describedby": noteId, "aria-invalid": error ? true : undefined });
  return (
    <div className="flex items-center gap-6">
      <div className="flex min-w-0 flex-1 flex-col gap-1">
        <label htmlFor={id} dir="auto" className="text-left font-medium wrap-anywhere">
          {label}
        </label>
        {!inline && control}
        {noteId && (
          <p
            id={noteId}
            dir="auto"
            className={clsx("text-left text-xs wrap-anywhere", error ? "text-bad" : "text-muted")}
          >
            {error || hint}
          </p>
        )}
      </div>
      {inline && <div className="flex shrink-0">{control}</div>}
    </div>
  );
}
