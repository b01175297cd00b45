import { shortcutLabel } from "./keys";

/** A shortcut such as Mod+K, as it is written on this system. */
export function Shortcut({ keys }: { keys: string }) {
  return (
    <kbd className="shrink-0 rounded-sm border px-1 font-sans text-xs whitespace-nowrap text-muted">
      {shortcutLabel(keys)}
    </kbd>
  );
}
