import { useEffect } from "react";
import { openLink } from "@/api";
import { guardInputMethod, toastError } from "@/ui";

function openOutside(event: MouseEvent) {
  const link = event.target instanceof Element && event.target.closest("a[href]");
  if (!(link instanceof HTMLAnchorElement) || event.button > 1) return;
  event.preventDefault();
  openLink(link.href).catch(toastError);
}

/** A web view opens what is dropped on it. Only text dropped into a text box is left to it. */
function refuseDrop(event: DragEvent) {
  const intoText = event.target instanceof HTMLTextAreaElement || event.target instanceof HTMLInputElement;
  if (!intoText || event.dataTransfer?.types.includes("Files")) event.preventDefault();
}

/** Nothing navigates the window away from Drover, and no key meant for an input method reaches it. */
export function useWindowGuards() {
  useEffect(() => {
    const guarding = new AbortController();
    const { signal } = guarding;
    window.addEventListener("click", openOutside, { capture: true, signal });
    window.addEventListener("auxclick", openOutside, { capture: true, signal });
    window.addEventListener("dragover", refuseDrop, { signal });
    window.addEventListener("drop", refuseDrop, { signal });
    guardInputMethod(signal);
    return () => guarding.abort();
  }, []);
}
