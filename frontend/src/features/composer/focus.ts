import { useEffect } from "react";

export const composerId = "composer";

export function focusComposer() {
  document.getElementById(composerId)?.focus();
}

/** For a menu's `onCloseAutoFocus`: typing goes on in the composer, not on the menu's button. */
export function returnToComposer(event: Event) {
  event.preventDefault();
  if (document.activeElement === document.body) focusComposer();
}

/** Typing goes to the composer when nothing else has the focus, as after pressing a button that then went away. */
export function useStrayTyping() {
  useEffect(() => {
    function redirect({ target, key, ctrlKey, metaKey }: KeyboardEvent) {
      if (target === document.body && key.length === 1 && !ctrlKey && !metaKey) focusComposer();
    }
    window.addEventListener("keydown", redirect);
    return () => window.removeEventListener("keydown", redirect);
  }, []);
}
