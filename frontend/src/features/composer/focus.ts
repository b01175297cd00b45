export const composerId = "composer";

export function focusComposer() {
  document.getElementById(composerId)?.focus();
}

/** For a menu's `onCloseAutoFocus`: typing goes on in the composer, not on the menu's button. */
export function returnToComposer(event: Event) {
  event.preventDefault();
  if (document.activeElement === document.body) focusComposer();
}
