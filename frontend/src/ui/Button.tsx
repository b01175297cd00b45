import clsx from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";
import { Spinner } from "./Spinner";
import { Tooltip } from "./Tooltip";

const variants = {
  primary: "border-transparent bg-accent text-on-accent enabled:hover:brightness-110 outline-offset-2",
  secondary: "enabled:hover:bg-fill",
  ghost: "border-transparent text-muted enabled:hover:bg-fill enabled:hover:text-ink",
  danger: "text-bad enabled:hover:bg-bad/10",
};

const sizes = { sm: "h-6 gap-1 px-2 text-xs", md: "h-[30px] gap-1.5 px-3 font-medium" };

type ButtonProps = ComponentProps<"button"> & {
  variant?: keyof typeof variants;
  size?: keyof typeof sizes;
  icon?: LucideIcon;
  busy?: boolean;
};

export function Button({ variant = "secondary", size = "md", icon: Icon, busy, ...props }: ButtonProps) {
  return (
    <button
      type="button"
      {...props}
      // A disabled button would lose the focus.
      {...(busy && { "aria-disabled": true, onClick: (event) => event.preventDefault() })}
      className={clsx(
        "inline-flex shrink-0 items-center justify-center rounded-md border whitespace-nowrap",
        "disabled:opacity-50 aria-disabled:opacity-50",
        variants[variant],
        sizes[size],
        props.className,
      )}
    >
      {busy ? <Spinner /> : Icon && <Icon />}
      {props.children}
    </button>
  );
}

type IconButtonProps = ComponentProps<"button"> & { icon: LucideIcon; label: string };

export function IconButton({ icon: Icon, label, className, ...props }: IconButtonProps) {
  return (
    <Tooltip text={label}>
      <button
        type="button"
        aria-label={label}
        {...props}
        className={clsx(
          "inline-flex size-6 shrink-0 items-center justify-center rounded-md text-muted",
          "enabled:hover:bg-fill enabled:hover:text-ink disabled:opacity-50",
          className,
        )}
      >
        <Icon />
      </button>
    </Tooltip>
  );
}
