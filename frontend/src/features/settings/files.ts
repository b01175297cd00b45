import { useEffect } from "react";
import type { Flaw } from "@/api";

/** Files are edited in other programs, so they are read again whenever the user comes back. */
export function useReloadOnFocus(reload: () => void) {
  useEffect(() => {
    window.addEventListener("focus", reload);
    return () => window.removeEventListener("focus", reload);
  }, [reload]);
}

export function placeOf({ path, line }: Flaw): string {
  return line ? `${path}, line ${line}` : path;
}
