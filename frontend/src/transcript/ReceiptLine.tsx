import type { Receipt } from "@/api";
import { FileLink } from "./FileLink";
import { Fold } from "./Fold";

/** What a turn really did, according to its log and not its model. */
export function ReceiptLine({ receipt }: { receipt: Receipt }) {
  return (
    <Fold label={<span className="text-xs">{receipt.summary}</span>}>
      <dl className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-3 text-xs">
        <Entries name="Read" entries={receipt.read} files />
        <Entries name="Changed" entries={receipt.changed} files />
        <Entries name="In a worktree" entries={receipt.isolated} />
        <Entries name="Fetched" entries={receipt.fetched} />
        <Entries name="Ran" entries={receipt.commands} />
        <dt>Ended</dt>
        <dd>{receipt.ended || "The model gave its answer."}</dd>
      </dl>
    </Fold>
  );
}

function Entries({ name, entries, files }: { name: string; entries?: string[]; files?: boolean }) {
  if (!entries?.length) return null;
  return (
    <>
      <dt>{name}</dt>
      {[...new Set(entries)].map((entry) => (
        <dd key={entry} className="col-start-2 font-mono text-ink">
          {files ? <FileLink file={{ path: entry }}>{entry}</FileLink> : entry}
        </dd>
      ))}
    </>
  );
}
