import clsx from "clsx";
import { Info } from "lucide-react";
import { type ComponentType, type MouseEvent, memo, useEffect, useLayoutEffect, useRef, useState } from "react";
import type { Item, Reply, RunState } from "@/api";
import { painted } from "@/api/pacing";
import { Button } from "@/ui";
import { CallRow } from "./CallRow";
import { Fold } from "./Fold";
import { Markdown } from "./Markdown";
import { RequestButton } from "./RequestViewer";

/** How many more items each request for some adds. */
const pageSize = 60;

/** About how many items fill a window. */
const firstPaint = 9;

export type ItemProps = { item: Item; streaming: boolean };

type RowsProps = {
  chatId: string;
  run: RunState;
  itemView: ComponentType<ItemProps>;
  /** Loads the items from an index on. */
  load?: (from: number) => void;
  /** The index of an item to draw, without all that lies between it and the latest. */
  sought?: number;
  className?: string;
};

/** A run's items, then the reply being written. Only rows that changed are drawn again. */
export function Rows({ chatId, run, itemView, load, sought, className }: RowsProps) {
  const latestPage = Math.max(0, run.item_count - pageSize);
  const [earliest, setEarliest] = useState(latestPage);
  const firstHeld = run.items[0]?.index ?? 0;
  const first = Math.max(firstHeld, Math.min(earliest, latestPage));

  // The rows that fill the view are painted before those above them are built.
  const [inView, setInView] = useState(run.item_count - firstPaint);
  useEffect(() => void painted().then(() => setInView(0)), []);

  const [gap, setGap] = useState({ sought: -1, from: 0, to: 0 });
  if (sought !== undefined && (sought !== gap.sought || sought < first)) {
    setEarliest(Math.min(earliest, sought));
    setGap({ sought, from: sought + pageSize, to: latestPage });
  }
  const gapTo = Math.min(gap.to, latestPage);
  const hasGap = first <= gap.sought && gap.from < gapTo;

  // The row that was first stays in view when earlier ones come.
  const wasFirst = useRef<Element>(null);
  useLayoutEffect(() => {
    wasFirst.current?.scrollIntoView({ block: "center" });
    wasFirst.current = null;
  }, [first]);

  function showEarlier({ currentTarget }: MouseEvent) {
    wasFirst.current = currentTarget.nextElementSibling;
    const from = Math.max(0, first - pageSize);
    setEarliest(from);
    if (from < firstHeld) load?.(from);
  }

  // The reply being written takes the index that it will have, so that finishing disturbs no selection or fold.
  const { text, thinking } = run.live ?? {};
  const unfinished = text || thinking ? [{ index: run.item_count, reply: { text, thinking } }] : [];

  function draw(item: Item) {
    const { index } = item;
    if (hasGap && index === gap.from) {
      return (
        <More key="gap" onClick={() => setGap({ ...gap, from: gap.from + pageSize })}>
          Show later messages
        </More>
      );
    }
    if (index < Math.max(first, inView) || (hasGap && index > gap.from && index < gapTo)) return [];
    const streaming = index === run.item_count;
    return <Row key={index} chatId={chatId} runId={run.id} item={item} streaming={streaming} itemView={itemView} />;
  }

  return (
    <div className={clsx("flex flex-col gap-(--row-gap)", className)}>
      {first > 0 && <More onClick={showEarlier}>Show earlier messages</More>}
      {[...run.items, ...unfinished].flatMap(draw)}
    </div>
  );
}

function More(props: { onClick: (event: MouseEvent) => void; children: string }) {
  return <Button size="sm" className="self-center" {...props} />;
}

type RowProps = ItemProps & { chatId: string; runId: string; itemView: ComponentType<ItemProps> };

const Row = memo(function Row({ chatId, runId, item, streaming, itemView: ItemView }: RowProps) {
  return (
    <div
      data-call={item.call && !item.call.run ? "" : undefined}
      className="group/row relative empty:hidden [[data-call]+&]:data-call:-mt-(--row-gap)"
    >
      <ItemView item={item} streaming={streaming} />
      {item.request !== undefined && <RequestButton chat={chatId} run={runId} step={item.request} />}
    </div>
  );
});

/** The items that look the same in a chat and in a pane: replies, tool calls and notices. */
export function CommonItem({ item: { reply, call, notice }, streaming }: ItemProps) {
  if (reply) return <ReplyView reply={reply} streaming={streaming} />;
  if (call) return <CallRow call={call} />;
  if (!notice) return null;
  return (
    <p className="flex gap-2 text-sm wrap-anywhere text-muted">
      <Info className="mt-0.75" />
      {notice.text}
    </p>
  );
}

function ReplyView({ reply: { text, thinking }, streaming }: { reply: Reply; streaming: boolean }) {
  return (
    <div className="flex flex-col gap-1.5">
      {thinking && <Fold label={streaming && !text ? "Thinking…" : "Thinking"}>{thinking.trim()}</Fold>}
      {text && <Markdown text={text} streaming={streaming} />}
    </div>
  );
}
