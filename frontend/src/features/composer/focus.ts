import { useEffect } from "react";

export const composerId = "composer";

export function focusComposer() {
  document.getElementById(composerId)?.focus();
}

/** For a draft that has just been shown or filled in, where the caret would otherwise be at its start. */
export function continueDraft() {
  const box = document.getElementById(composerId);
  if (!(box instanceof HTMLTextAreaElement)) return;
  box.focus();
  box.setSelectionRange(box.value.length, box.value.length);
}

/** For a menu's `onCloseAutoFocus`: typing goes on in the composer, not on the menu's button. */
export function returnToComposer(event: Event) {
  event.preventDefault();
  if (document.activeElement === document.body) focusComposer();
}

const takesText = "input, textarea, [role=dialog], [role=menu], [role=combobox], [role=listbox]";

/** Typing goes to the composer unless something else takes text. A space still presses a button, or scrolls. */
export function useStrayTyping() {
  useEffect(() => {
    function redirect({ target, key, ctrlKey, metaKey }: KeyboardEvent) {
      const stray = target instanceof Element && !target.closest(takesText);
      if (stray && /^\S$/u.test(key) && !ctrlKey && !metaKey) focusComposer();
    }
    window.addEventListener("keydown", redirect);
    return () => window.removeEventListener("keydown", redirect);
  }, []);
}
