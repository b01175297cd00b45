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
  return isMac ? shortcut.replace("Mod+Shift+", "⇧⌘").replace("Mod+", "⌘") : shortcut.replace("Mod+", "Ctrl+");
}

type Chord = Pick<
  KeyboardEvent,
  "key" | "code" | "ctrlKey" | "metaKey" | "altKey" | "shiftKey" | "repeat" | "defaultPrevented"
>;

/**
 * Whether a key is a shortcut such as Escape or Mod+Shift+O, and no field, menu or dialog has used it. Digits, and the
 * letters of other alphabets, count by their place on the keyboard. A sign counts even where it takes Shift to type.
 */
export function isShortcut(event: Chord, shortcut: string): boolean {
  if (event.defaultPrevented || event.repeat) return false;
  const place = /^(?:Digit|Key)(.)$/.exec(event.code)?.[1];
  const byPlace = /\d/.test(place ?? "") || /[^ -~]/.test(event.key);
  const modifiers = [(isMac ? event.metaKey : event.ctrlKey) && "Mod", event.altKey && "Alt"];
  const spells = (...keys: (string | false | undefined)[]) =>
    [...modifiers, ...keys].filter(Boolean).join("+").toLowerCase() === shortcut.toLowerCase();
  return (
    spells(event.shiftKey && !/^[,/\\]$/.test(event.key) && "Shift", event.key) ||
    (byPlace && place !== undefined && spells(event.shiftKey && "Shift", place))
  );
}

/** Runs `action` on a shortcut. Those that work on every page are in shell/commands.ts. */
export function useShortcut(shortcut: string, action: (() => void) | undefined) {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (!action || !isShortcut(event, shortcut)) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKey(event);
    window.addEventListener("keydown", listener);
    return () => window.removeEventListener("keydown", listener);
  }, []);
}
