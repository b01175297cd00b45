import { Switch as Radix } from "radix-ui";
import type { ComponentProps } from "react";

/** Takes `checked` and `onCheckedChange`. */
export function Switch(props: ComponentProps<typeof Radix.Root>) {
  return (
    <Radix.Root
      {...props}
      className="h-5 w-9 shrink-0 rounded-full bg-muted/50 p-0.5 outline-offset-2 disabled:opacity-50 data-[state=checked]:bg-accent"
    >
      <Radix.Thumb className="block size-4 rounded-full bg-canvas transition-transform data-[state=checked]:translate-x-4" />
    </Radix.Root>
  );
}
