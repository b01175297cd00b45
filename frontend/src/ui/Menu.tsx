import clsx from "clsx";
import { Check, type LucideIcon } from "lucide-react";
import { DropdownMenu as Radix } from "radix-ui";
import type { ComponentProps, ReactElement, ReactNode } from "react";

type MenuProps = ComponentProps<typeof Radix.Content> &
  Pick<ComponentProps<typeof Radix.Root>, "open" | "onOpenChange"> & { trigger: ReactElement };

export function Menu({ trigger, open, onOpenChange, ...content }: MenuProps) {
  return (
    <Radix.Root open={open} onOpenChange={onOpenChange} modal={false}>
      <Radix.Trigger asChild>{trigger}</Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          align="start"
          sideOffset={4}
          collisionPadding={8}
          {...content}
          className="popup max-h-(--radix-dropdown-menu-content-available-height) max-w-96 min-w-44"
        />
      </Radix.Portal>
    </Radix.Root>
  );
}

type MenuItemProps = ComponentProps<typeof Radix.Item> & {
  icon?: LucideIcon;
  hint?: ReactNode;
  /** Makes the item one of several choices. */
  checked?: boolean;
  danger?: boolean;
};

export function MenuItem({ icon: Icon, hint, checked, danger, children, ...props }: MenuItemProps) {
  return (
    <Radix.Item
      {...(checked !== undefined && { role: "menuitemradio", "aria-checked": checked })}
      {...props}
      className={clsx("popup-row", danger && "text-bad")}
    >
      {Icon && <Icon className={clsx(!danger && "text-muted")} />}
      <div className="min-w-0 flex-1">
        <div dir="auto" className="text-left wrap-anywhere">
          {children}
        </div>
        {hint && (
          <div dir="auto" className="text-left text-xs wrap-anywhere text-muted">
            {hint}
          </div>
        )}
      </div>
      {checked !== undefined && <Check className={clsx(!checked && "invisible")} />}
    </Radix.Item>
  );
}

export function MenuSeparator() {
  return <Radix.Separator className="my-1 border-t" />;
}
