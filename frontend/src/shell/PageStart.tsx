import { useEffect, useRef } from "react";
import { useNavigation } from "./navigation";
import { pages } from "./pages";

/** Takes the focus when a page opens without placing it, so that Tab need not cross every chat of the sidebar first. */
export function PageStart() {
  const page = useNavigation((place) => place.page);
  const start = useRef<HTMLSpanElement>(null);
  useEffect(() => {
    if (!document.activeElement?.closest("main > div, [role=dialog]")) start.current?.focus();
  }, [page]);
  return (
    <span key={page} ref={start} tabIndex={-1} className="sr-only">
      {pages.find(({ id }) => id === page)?.label} page
    </span>
  );
}
