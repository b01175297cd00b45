import { useEffect, useState } from "react";

const typingPauseMs = 120;

/** A text as it was when the typing last paused. Clearing it counts at once. */
export function useSettled(text: string): string {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), text ? typingPauseMs : 0);
    return () => clearTimeout(timer);
  }, [text]);
  return settled;
}
