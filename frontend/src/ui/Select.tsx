import clsx from "clsx";
import { Check, ChevronDown } from "lucide-react";
import { Select as Radix } from "radix-ui";
import type { ComponentProps, ReactNode } from "react";
import { controlStyle } from "./Input";

/** An option's value must not be empty: the empty value shows the placeholder. */
export type Option<Value extends string> = { value: Value; label: ReactNode; hint?: ReactNode };

type SelectProps<Value extends string> = Omit<ComponentProps<"button">, "value" | "onChange"> & {
  value: Value | "";
  options: readonly Option<Value>[];
  onChange: (value: Value) => void;
  placeholder?: string;
};

export function Select<Value extends string>({ value, options, onChange, placeholder, ...props }: SelectProps<Value>) {
  return (
    <Radix.Root value={value} onValueChange={onChange} disabled={props.disabled}>
      <Radix.Trigger
        {...props}
        className={clsx(
          controlStyle,
          "flex h-8 items-center justify-between gap-2 data-placeholder:text-muted",
          props.className,
        )}
      >
        <span dir="auto" className="truncate">
          <Radix.Value placeholder={placeholder} />
        </span>
        <ChevronDown className="text-muted" />
      </Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          position="popper"
          sideOffset={4}
          className="popup max-h-(--radix-select-content-available-height) max-w-[max(24rem,var(--radix-select-trigger-width))] min-w-(--radix-select-trigger-width)"
        >
          <Radix.Viewport>
            {options.map((option) => (
              <Radix.Item key={option.value} value={option.value} className="popup-row">
                <span dir="auto" className="truncate">
                  <Radix.ItemText>{option.label}</Radix.ItemText>
                </span>
                <span className="flex-1 text-xs text-muted">{option.hint}</span>
                <Radix.ItemIndicator>
                  <Check />
                </Radix.ItemIndicator>
              </Radix.Item>
            ))}
          </Radix.Viewport>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
