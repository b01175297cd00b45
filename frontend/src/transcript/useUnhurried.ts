import { type RefObject, useEffect, useEffectEvent, useState } from "react";

const unseenPaceMs = 1000;

/** A text that is `changing`, brought up to date only now and then while its element is out of sight. */
export function useUnhurried(text: string, changing: boolean, element: RefObject<Element | null>): string {
  const [held, setHeld] = useState<string>();
  const catchUp = useEffectEvent(() => setHeld(text));

  useEffect(() => {
    if (!changing || !element.current) return;
    let timer: number | undefined;
    function release() {
      clearInterval(timer);
      setHeld(undefined);
    }
    const observer = new IntersectionObserver((entries) => {
      release();
      if (entries.at(-1)?.isIntersecting) return;
      catchUp();
      // Uneven, so that texts that began together do not all catch up in one frame.
      timer = window.setInterval(() => catchUp(), unseenPaceMs * (0.5 + Math.random()));
    });
    observer.observe(element.current);
    return () => {
      observer.disconnect();
      release();
    };
  }, [changing, element]);

  return changing ? (held ?? text) : text;
}
