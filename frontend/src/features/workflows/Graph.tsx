import type { ReactNode } from "react";
import { Scrollable } from "@/ui";
import { directDependencies, type Node, rowsOf } from "./layout";

const box = { width: 156, height: 46 };
const gap = { x: 14, y: 26 };
/** How far the boxes shrink in a narrow column, before it scrolls. */
const leastScale = 0.56;

/** Steps in rows from top to bottom, with a line to each from those that it waits for. */
export function Graph<Step extends Node>({ steps, children }: { steps: Step[]; children: (step: Step) => ReactNode }) {
  const rows = rowsOf(steps);
  const widthOf = (count: number) => count * (box.width + gap.x) - gap.x;
  const width = Math.max(0, ...rows.map((row) => widthOf(row.length)));
  const height = Math.max(0, rows.length * (box.height + gap.y) - gap.y);
  const placed = rows.flatMap((row, depth) =>
    row.map((step, index) => ({
      step,
      left: (width - widthOf(row.length)) / 2 + index * (box.width + gap.x),
      top: depth * (box.height + gap.y),
    })),
  );
  const edges = placed.flatMap((to) =>
    placed
      .filter((from) => directDependencies(to.step, steps).includes(from.step.id))
      .map((from) => {
        const [x1, x2, y1] = [from.left + box.width / 2, to.left + box.width / 2, from.top + box.height];
        return `M${x1} ${y1} C${x1} ${y1 + gap.y / 2} ${x2} ${to.top - gap.y / 2} ${x2} ${to.top}`;
      }),
  );
  const share = (pixels: number) => `${(100 * pixels) / width}%`;
  return (
    <Scrollable data-wide className="shrink-0 py-3">
      <div className="relative mx-auto" style={{ maxWidth: width, minWidth: width * leastScale, height }}>
        <svg aria-hidden viewBox={`0 0 ${width} ${height}`} preserveAspectRatio="none" className="absolute size-full">
          <path d={edges.join(" ")} className="fill-none stroke-muted/60" vectorEffect="non-scaling-stroke" />
        </svg>
        <ol aria-label="Steps">
          {placed.map(({ step, left, top }, index) => (
            <li
              key={index}
              aria-label={step.id}
              className="absolute flex"
              style={{ left: share(left), width: share(box.width), top, height: box.height }}
            >
              {children(step)}
            </li>
          ))}
        </ol>
      </div>
    </Scrollable>
  );
}

export function StepLabel({ id, detail }: { id: string; detail: string }) {
  return (
    <span className="flex min-w-0 flex-1 flex-col text-left">
      <span title={id} className="truncate text-sm font-medium">
        {id}
      </span>
      <span title={detail} className="truncate text-xs text-muted">
        {detail}
      </span>
    </span>
  );
}
