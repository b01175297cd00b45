import { useEffect, useEffectEvent } from "react";

type KeyPress = Pick<KeyboardEvent, "isComposing" | "timeStamp">;

/** The key that ends a composition arrives within this many milliseconds of that end. */
const compositionTailMs = 50;

/**
 * Tells the keys that belong to an input method from those meant for the app. WebKit ends a composition before it
 * delivers the Enter that confirmed it, so one key just after the end belongs to the input method too.
 */
export class InputMethodGuard {
  private endedAt = Number.NEGATIVE_INFINITY;

  compositionEnded(timeStamp: number) {
    this.endedAt = timeStamp;
  }

  owns({ isComposing, timeStamp }: KeyPress): boolean {
    const justEnded = timeStamp - this.endedAt < compositionTailMs;
    this.endedAt = Number.NEGATIVE_INFINITY;
    return isComposing || justEnded;
  }
}

/** Keeps an input method's keys from every handler and form in the window. */
export function guardInputMethod(signal: AbortSignal) {
  const guard = new InputMethodGuard();
  const options = { capture: true, signal };
  window.addEventListener("compositionend", (event) => guard.compositionEnded(event.timeStamp), options);
  window.addEventListener(
    "keydown",
    (event) => {
      if (!guard.owns(event)) return;
      event.stopImmediatePropagation();
      if (event.key === "Enter" && !event.isComposing) event.preventDefault();
    },
    options,
  );
}

const isMac = /Mac/.test(globalThis.navigator?.platform ?? "");

/** How a shortcut such as Mod+J is written on this system. */
export function shortcutLabel(shortcut: string): string {
  return shortcut.replace("Mod+", isMac ? "⌘" : "Ctrl+");
}

/** Runs `action` on a shortcut such as Escape or Mod+Shift+O, unless a field, menu or dialog has used the key. */
export function useShortcut(shortcut: string, action: (() => void) | undefined) {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const modifiers = [
      (isMac ? event.metaKey : event.ctrlKey) && "Mod",
      event.altKey && "Alt",
      event.shiftKey && "Shift",
    ];
    const pressed = [...modifiers.filter(Boolean), event.key].join("+");
    if (!action || event.defaultPrevented || event.repeat || pressed.toLowerCase() !== shortcut.toLowerCase()) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKey(event);
    window.addEventListener("keydown", listener);
    return () => window.removeEventListener("keydown", listener);
  }, []);
}
