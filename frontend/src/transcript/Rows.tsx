import clsx from "clsx";
import { Info } from "lucide-react";
import { type ComponentType, memo, useState } from "react";
import type { Item, Reply, RunState } from "@/api";
import { Button } from "@/ui";
import { CallRow } from "./CallRow";
import { Fold } from "./Fold";
import { Markdown } from "./Markdown";
import { RequestButton } from "./RequestViewer";

/** How many items a long transcript opens with, and how many more each request for earlier ones adds. */
const pageSize = 120;

export type ItemProps = { item: Item; streaming: boolean };

type RowsProps = { chatId: string; run: RunState; itemView: ComponentType<ItemProps>; className?: string };

/** A run's items, then the reply being written. Only rows that changed are drawn again. */
export function Rows({ chatId, run, itemView, className }: RowsProps) {
  const latestPage = Math.max(0, run.items.length - pageSize);
  const [earliest, setEarliest] = useState(latestPage);
  const first = Math.min(earliest, latestPage);

  // The reply being written takes the index that it will have, so that finishing disturbs no selection or fold.
  const { text, thinking } = run.live ?? {};
  const unfinished = text || thinking ? [{ index: run.items.length, reply: { text, thinking } }] : [];

  return (
    <div className={clsx("flex flex-col gap-(--row-gap)", className)}>
      {first > 0 && (
        <Button size="sm" className="self-center" onClick={() => setEarliest(Math.max(0, first - pageSize))}>
          Show earlier messages
        </Button>
      )}
      {[...run.items.slice(first), ...unfinished].map((item) => (
        <Row
          key={item.index}
          chatId={chatId}
          runId={run.id}
          item={item}
          streaming={item.index === run.items.length}
          itemView={itemView}
        />
      ))}
    </div>
  );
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
