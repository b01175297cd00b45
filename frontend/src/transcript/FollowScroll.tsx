import clsx from "clsx";
import { ArrowDown } from "lucide-react";
import { type MouseEvent, type ReactNode, useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import { IconButton, Scrollable } from "@/ui";

/** Scrolling down to within this many pixels of a growing bottom counts as reaching it. */
const reach = 40;
const upKeys = ["ArrowUp", "PageUp", "Home"];

type FollowScrollProps = {
  label: string;
  /** When this changes, the view returns to the bottom. */
  resetKey?: unknown;
  /** Called when the content has changed its size under a reader who is at the bottom. */
  onFollow?: () => void;
  className?: string;
  children: ReactNode;
};

/** Keeps the end of growing content in view, but only while the reader is there. */
export function FollowScroll({ label, resetKey, onFollow, className, children }: FollowScrollProps) {
  const viewport = useRef<HTMLDivElement>(null);
  const position = useRef({ top: 0, following: true });
  const [away, setAway] = useState(false);

  function noteScroll(box: HTMLElement) {
    const gap = box.scrollHeight - box.clientHeight - box.scrollTop;
    const moved = box.scrollTop - position.current.top;
    if (gap <= 1 || (moved > 0 && gap < reach)) position.current.following = true;
    else if (moved < 0 || moved > reach) position.current.following = false;
    position.current.top = box.scrollTop;
    setAway(!position.current.following && gap > reach);
  }

  function follow() {
    const box = viewport.current;
    if (!box) return;
    box.scrollTop = box.scrollHeight;
    position.current = { top: box.scrollTop, following: true };
    setAway(false);
  }

  // The reader may have scrolled since the last scroll event, so look before moving.
  const onResize = useEffectEvent((box: HTMLElement) => {
    noteScroll(box);
    if (!position.current.following) return;
    follow();
    onFollow?.();
  });

  useLayoutEffect(() => {
    const box = viewport.current;
    if (!box) return;
    const observer = new ResizeObserver(() => onResize(box));
    for (const element of [box, ...box.children]) observer.observe(element);
    return () => observer.disconnect();
  }, []);

  useLayoutEffect(follow, [resetKey]);

  /** Keys and wheels scroll smoothly, so their first movement may come too late to be noticed. */
  function letGo() {
    if (position.current.top > 0) position.current.following = false;
  }

  /** What the reader unfolds stays where it is. */
  function holdStill({ target }: MouseEvent) {
    if (target instanceof Element && target.closest("[data-fold=closed]")) position.current.following = false;
  }

  return (
    <div className={clsx("relative flex min-h-0 flex-col", className)}>
      <Scrollable
        role="region"
        ref={viewport}
        aria-label={label}
        onScroll={(event) => noteScroll(event.currentTarget)}
        onWheel={(event) => event.deltaY < -Math.abs(event.deltaX) && letGo()}
        onKeyDown={(event) => upKeys.includes(event.key) && letGo()}
        onClickCapture={holdStill}
        className="relative min-h-0 flex-1 overflow-x-hidden [overflow-anchor:none]"
      >
        <div>{children}</div>
      </Scrollable>
      {away && (
        <IconButton
          icon={ArrowDown}
          label="Jump to the latest"
          onClick={follow}
          className="absolute bottom-2 left-1/2 -translate-x-1/2 border bg-card shadow-md"
        />
      )}
    </div>
  );
}
