import { flushSync } from "react-dom";
import { create } from "zustand";
import { toastError } from "@/ui";

/** Which of the shell's own dialogs is open. Each is named after the command that opens it. */
export const useOverlay = create<{ open?: "palette" | "shortcuts" }>(() => ({}));

export function closeOverlay() {
  useOverlay.setState({ open: undefined });
}

/** Closes the shell's dialog before the action runs, so that the action has the last word on the focus. */
export async function runWithoutOverlay(action: () => unknown) {
  flushSync(closeOverlay);
  try {
    await action();
  } catch (error) {
    toastError(error);
  }
}
