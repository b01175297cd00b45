import clsx from "clsx";
import { Search, TriangleAlert } from "lucide-react";
import { type KeyboardEvent, memo, useRef, useState } from "react";
import type { Agents } from "@/api";
import { placeOf } from "@/features/settings/files";
import { Fold } from "@/transcript/Fold";
import { AgentDot, Input, toastError } from "@/ui";
import { select, startAgent, useEdits } from "./edits";
import { type Entry, groupEntries, groupTitles } from "./entries";
import { OfferOf } from "./ImportOffer";
import { setEnabled } from "./useAgentListing";

type AgentListProps = { workspace: string; listing: Agents; entries: Entry[]; selectedId?: string };

export function AgentList({ workspace, listing, entries, selectedId }: AgentListProps) {
  const [query, setQuery] = useState("");
  const list = useRef<HTMLElement>(null);
  const invitesFirst = (title: string) => title === groupTitles.project && workspace !== "" && query === "";
  const groups = groupEntries(entries, query).filter(({ title, entries }) => entries.length > 0 || invitesFirst(title));
  const shown = groups.flatMap((group) => group.entries);
  const tabStop = shown.find(({ id }) => id === selectedId) ?? shown[0];

  function move(event: KeyboardEvent) {
    const fromSearch = event.target instanceof HTMLInputElement;
    const step = { ArrowDown: 1, ArrowUp: -1, Enter: fromSearch ? 1 : 0 }[event.key];
    if (!step) return;
    const rows = [...(list.current?.querySelectorAll<HTMLElement>("[data-row]") ?? [])];
    const next = rows[rows.indexOf(event.target as HTMLElement) + step];
    event.preventDefault();
    next?.focus();
    next?.click();
  }

  return (
    <>
      <div className="relative m-2 mt-2.5">
        <Search className="pointer-events-none absolute top-2.25 left-2.5 text-muted" />
        <Input
          aria-label="Search agents"
          placeholder="Search"
          className="pl-8"
          value={query}
          onChange={(event) => setQuery(event.target.value)}
          onKeyDown={move}
        />
      </div>
      <nav
        ref={list}
        aria-label="Agents"
        onKeyDown={move}
        className="flex min-h-0 flex-1 flex-col gap-3 overflow-y-auto px-2 pt-1 pb-2"
      >
        <OfferOf workspace={workspace} offer={listing.offer} />
        {groups.map(({ title, entries }) => (
          <section key={title} aria-label={title}>
            <h2 className="px-2 py-1 text-xs font-medium text-muted">{title}</h2>
            {entries.map((entry) => (
              <Row
                key={entry.id}
                workspace={workspace}
                entry={entry}
                current={entry.id === selectedId}
                tabbable={entry === tabStop}
              />
            ))}
            {entries.length === 0 && (
              <p className="px-2 py-1 text-xs text-muted">
                None yet.{" "}
                <button
                  type="button"
                  className="text-accent underline"
                  onClick={() => startAgent(workspace, "project")}
                >
                  Write one
                </button>
              </p>
            )}
          </section>
        ))}
        {groups.length === 0 && (
          <p className="p-2 text-muted">No agent matches. Try another word from its name or description.</p>
        )}
        {listing.warnings.length > 0 && (
          <div className="mt-auto px-2">
            <Fold label={`Ignored in your settings: ${listing.warnings.length}`}>
              <p className="text-xs">
                {listing.warnings.map((flaw) => `${placeOf(flaw)}: ${flaw.reason}`).join("\n\n")}
              </p>
            </Fold>
          </div>
        )}
      </nav>
    </>
  );
}

type RowProps = { workspace: string; entry: Entry; current: boolean; tabbable: boolean };

const Row = memo(function Row({ workspace, entry, current, tabbable }: RowProps) {
  const { id, agent, broken, hidden } = entry;
  const unsaved = useEdits((edits) => Boolean(edits[id] && !edits[id].same));
  const newName = useEdits((edits) => (entry.path ? undefined : edits[id]?.values.name));
  const off = agent?.enabled === false;

  function toggleOnSpace(event: KeyboardEvent) {
    if (event.key !== " " || !agent || !current) return;
    event.preventDefault();
    setEnabled(workspace, agent.name, off).catch(toastError);
  }

  return (
    <button
      type="button"
      data-row
      tabIndex={tabbable ? 0 : -1}
      aria-current={current || undefined}
      onClick={() => select(id)}
      onKeyDown={toggleOnSpace}
      className={clsx(
        "grid w-full grid-cols-[12px_minmax(0,1fr)_auto] items-center gap-x-1.25 rounded-md px-1.75 py-1.25 text-left",
        "[contain-intrinsic-height:auto_38px] [content-visibility:auto] hover:bg-fill/60 aria-[current]:bg-fill",
      )}
    >
      <span className="flex justify-center">
        {broken ? (
          <TriangleAlert className="size-3! text-bad" />
        ) : (
          <AgentDot color={agent && !off ? agent.color : "muted"} />
        )}
      </span>
      <span className={clsx("truncate", broken && "text-bad", (off || hidden) && "text-muted")}>
        {newName || entry.title}
      </span>
      <span className={clsx("text-xs", unsaved ? "font-medium" : "text-muted")}>
        {unsaved ? "Unsaved" : off && "Off"}
      </span>
      <span className="col-span-2 col-start-2 truncate text-xs text-muted">{entry.summary}</span>
    </button>
  );
});
