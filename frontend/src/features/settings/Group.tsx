import type { ReactNode } from "react";

/** A titled card with a hairline between its children. */
export function Group({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section aria-label={title} className="flex flex-col gap-2">
      <h2 className="font-semibold">{title}</h2>
      <div className="divide-y rounded-lg border bg-card *:px-3.5 *:py-3">{children}</div>
    </section>
  );
}
