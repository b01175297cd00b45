import clsx from "clsx";
import type { ComponentProps } from "react";

/** A box that scrolls, also from the keyboard. */
export function Scrollable({ className, ...props }: ComponentProps<"div">) {
  // biome-ignore lint/a11y/noNoninteractiveTabindex: WebKit lets the keys scroll only a box that can take the focus
  return <div tabIndex={0} {...props} className={clsx("overflow-auto -outline-offset-2", className)} />;
}
