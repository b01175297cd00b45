import { type ComponentProps, type ReactNode, useState } from "react";
import { Button } from "./Button";

const cardStyle = "w-full divide-y rounded-lg border bg-card text-left";

/** A titled part of a page. */
export function Section({ title, aside, children }: { title: string; aside?: ReactNode; children: ReactNode }) {
  return (
    <section aria-label={title} className="flex flex-col gap-2">
      <div className="flex items-baseline justify-between gap-4">
        <h2 className="shrink-0 font-semibold">{title}</h2>
        <div className="min-w-0 text-right text-xs text-muted">{aside}</div>
      </div>
      {children}
    </section>
  );
}

/** A titled card with a hairline between its children. */
export function Group({ children, ...heading }: ComponentProps<typeof Section>) {
  return (
    <Section {...heading}>
      <div className={`${cardStyle} *:px-3.5 *:py-3`}>{children}</div>
    </Section>
  );
}

export function Rows(props: ComponentProps<"ul">) {
  return <ul {...props} className={cardStyle} />;
}

type PagedRowsProps<Item> = { "aria-label"?: string; items: Item[]; children: (item: Item, at: number) => ReactNode };

const pageSize = 100;

/** Rows of which there may be thousands, drawn a page at a time. */
export function PagedRows<Item>({ items, children, ...label }: PagedRowsProps<Item>) {
  const [shown, setShown] = useState(pageSize);
  return (
    <>
      <Rows {...label}>{items.slice(0, shown).map(children)}</Rows>
      {items.length > shown && (
        <Button size="sm" className="self-center" onClick={() => setShown(shown + pageSize)}>
          Show more
        </Button>
      )}
    </>
  );
}

type RowProps = { name: string; badges?: ReactNode; actions: ReactNode; below?: ReactNode; children: ReactNode };

/** A name over a line about it, with what can be done at the right. */
export function Row({ name, badges, actions, below, children }: RowProps) {
  return (
    <li aria-label={name} className="flex flex-wrap items-center gap-x-4 gap-y-1.5 px-3.5 py-2.5">
      <div className="flex min-w-0 flex-1 flex-col gap-0.5">
        <div className="flex items-center gap-1.5">
          <span title={name} className="mr-0.5 truncate font-medium">
            {name}
          </span>
          {badges}
        </div>
        <div className="text-xs wrap-anywhere text-muted">{children}</div>
      </div>
      <div className="flex shrink-0 items-center gap-2">{actions}</div>
      {below && <div className="w-full text-xs wrap-anywhere text-muted">{below}</div>}
    </li>
  );
}
