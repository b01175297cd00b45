import clsx from "clsx";
import type { ComponentProps } from "react";

export const controlStyle =
  "w-full min-w-0 rounded-md border bg-canvas px-2.5 disabled:opacity-50 aria-invalid:border-bad focus-visible:outline-1";

export function Input({ className, ...props }: ComponentProps<"input">) {
  return (
    <input
      dir="auto"
      spellCheck={false}
      autoComplete="off"
      {...props}
      className={clsx(controlStyle, "h-8", className)}
    />
  );
}

export function Textarea({ className, ...props }: ComponentProps<"textarea">) {
  return <textarea dir="auto" {...props} className={clsx(controlStyle, "block py-1.5", className)} />;
}
