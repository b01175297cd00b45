import { Search, TriangleAlert } from "lucide-react";
import { type KeyboardEvent, memo, useState } from "react";
import type { Agents } from "@/api";
import { placeOf } from "@/features/settings/files";
import { Fold } from "@/transcript/Fold";
import { AgentDot, Input, toastError } from "@/ui";
import { SideGroup, SideList, SideRow } from "@/ui/SideList";
import { select, startAgent, useEdits } from "./edits";
import { type Entry, groupEntries, groupTitles } from "./entries";
import { OfferOf } from "./ImportOffer";
import { setEnabled } from "./useAgentListing";

type AgentListProps = { workspace: string; listing: Agents; entries: Entry[]; selectedId?: string };

export function AgentList({ workspace, listing, entries, selectedId }: AgentListProps) {
  const [query, setQuery] = useState("");
  const invitesFirst = (title: string) => title === groupTitles.project && workspace !== "" && query === "";
  const groups = groupEntries(entries, query).filter(({ title, entries }) => entries.length > 0 || invitesFirst(title));
  const shown = groups.flatMap((group) => group.entries);
  const tabStop = shown.find(({ id }) => id === selectedId) ?? shown[0];

  return (
    <>
      <div className="relative mx-2 mt-2.5">
        <Search className="pointer-events-none absolute top-2.25 left-2.5 text-muted" />
        <Input
          aria-label="Search agents"
          placeholder="Search"
          className="pl-8"
          value={query}
          onChange={(event) => setQuery(event.target.value)}
        />
      </div>
      <SideList aria-label="Agents">
        <OfferOf workspace={workspace} offer={listing.offer} />
        {groups.map(({ title, entries }) => (
          <SideGroup key={title} title={title}>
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
          </SideGroup>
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
      </SideList>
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
    <SideRow
      mark={
        broken ? <TriangleAlert className="text-bad" /> : <AgentDot color={agent && !off ? agent.color : "muted"} />
      }
      name={newName || entry.title}
      summary={entry.summary}
      tone={broken ? "bad" : off || hidden ? "muted" : undefined}
      status={unsaved ? "Unsaved" : off ? "Off" : undefined}
      current={current}
      tabIndex={tabbable ? 0 : -1}
      onClick={() => select(id)}
      onKeyDown={toggleOnSpace}
    />
  );
});
