import { useNavigation } from "@/shell/navigation";

const flashMs = 2000;

function reveal(element: HTMLElement | null) {
  if (!element) return;
  // A frame later, since a transcript opens at its end.
  requestAnimationFrame(() => {
    element.scrollIntoView({ block: "start" });
    element.animate(
      { boxShadow: ["0 0 0 2px var(--color-accent)", "0 0 0 2px transparent"] },
      { duration: flashMs, easing: "ease-in" },
    );
    useNavigation.setState({ sought: undefined });
  });
}

/** A ref that brings a message into view if a search found it or its answer, which follows it. */
export function useSought(message: string) {
  return useNavigation(({ sought }) => sought?.message === message) ? reveal : undefined;
}
