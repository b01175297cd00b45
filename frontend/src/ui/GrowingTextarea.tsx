import clsx from "clsx";
import type { ComponentProps } from "react";

/** A bare text box as tall as its text, up to a limit. A hidden copy of the text gives it that height. */
export function GrowingTextarea({ className, ...props }: ComponentProps<"textarea"> & { value: string }) {
  const text = clsx("text-base wrap-anywhere whitespace-pre-wrap", className);
  return (
    <div className="relative">
      <div aria-hidden className={clsx(text, "invisible max-h-[32vh] overflow-hidden")}>
        {`${props.value} `}
      </div>
      <textarea dir="auto" {...props} className={clsx(text, "absolute inset-0 size-full resize-none outline-none")} />
    </div>
  );
}
