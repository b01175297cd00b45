import { Plus, RefreshCw, Search, SearchX, TriangleAlert } from "lucide-react";
import { useState } from "react";
import { api, call, useListing } from "@/api";
import { useReloadOnFocus } from "@/features/settings/files";
import { useWorkspace } from "@/shell/navigation";
import { AgentDot, EmptyState, ErrorState, IconButton, Input, LoadingState, Page, PageHeader } from "@/ui";
import { AgentDetail, BrokenDetail } from "./AgentDetail";
import { type Entry, groupEntries, groupTitles } from "./entries";
import { HowToAdd } from "./HowToAdd";

export function AgentsPage() {
  const workspace = useWorkspace();
  const { data, error, reload } = useListing(() => call(api.GET("/api/agents", { params: { query: { workspace } } })), {
    topics: ["settings"],
    key: workspace,
  });
  useReloadOnFocus(reload);
  const [query, setQuery] = useState("");
  const [selectedId, select] = useState<string>();
  const [adding, setAdding] = useState(false);

  if (!data) {
    return (
      <Page title="Agents">
        {error ? (
          <ErrorState title="The agents did not load" message={error} onRetry={reload} />
        ) : (
          <LoadingState label="Reading the agents…" />
        )}
      </Page>
    );
  }

  const groups = groupEntries(data, query);
  const shown = groups.flatMap((group) => group.entries);
  const selected = shown.find((entry) => entry.id === selectedId) ?? shown[0];
  const invitesFirst = (title: string) => title === groupTitles.project && workspace !== "" && query === "";

  return (
    <div className="flex h-full min-w-0 flex-1">
      <div className="flex w-60 shrink-0 flex-col border-r xl:w-72">
        <PageHeader title="Agents">
          <IconButton icon={RefreshCw} label="Read the files again" onClick={reload} />
          <IconButton icon={Plus} label="Add an agent" onClick={() => setAdding(true)} />
        </PageHeader>
        <div className="relative m-2">
          <Search className="pointer-events-none absolute top-2.25 left-2.5 text-muted" />
          <Input
            aria-label="Search agents"
            placeholder="Search"
            className="pl-8"
            value={query}
            onChange={(event) => setQuery(event.target.value)}
          />
        </div>
        <nav aria-label="Agents" className="flex min-h-0 flex-1 flex-col gap-3 overflow-y-auto px-2 pb-2">
          {groups
            .filter(({ title, entries }) => entries.length > 0 || invitesFirst(title))
            .map(({ title, entries }) => (
              <section key={title} aria-label={title}>
                <h2 className="px-2.25 py-1 text-xs font-medium text-muted">{title}</h2>
                {entries.map((entry) => (
                  <Row key={entry.id} entry={entry} current={entry === selected} onSelect={() => select(entry.id)} />
                ))}
                {entries.length === 0 && (
                  <p className="px-2.25 py-1 text-xs text-muted">
                    None yet. An agent is one Markdown file.{" "}
                    <button type="button" className="text-accent underline" onClick={() => setAdding(true)}>
                      See how to add one
                    </button>
                  </p>
                )}
              </section>
            ))}
        </nav>
      </div>
      {!selected && (
        <EmptyState icon={SearchX} title="No agent matches">
          Try another word from its name or description.
        </EmptyState>
      )}
      {selected &&
        ("agent" in selected ? (
          <AgentDetail key={selected.id} agent={selected.agent} enabled={data.enabled} />
        ) : (
          <BrokenDetail title={selected.title} broken={selected.broken} agents={data.agents} onRetry={reload} />
        ))}
      {adding && <HowToAdd listing={data} onClose={() => setAdding(false)} />}
    </div>
  );
}

function Row({ entry, current, onSelect }: { entry: Entry; current: boolean; onSelect: () => void }) {
  return (
    <button
      type="button"
      aria-current={current || undefined}
      onClick={onSelect}
      className="grid w-full grid-cols-[14px_1fr] items-center gap-x-1.5 rounded-md px-2 py-1.25 text-left hover:bg-fill/60 aria-[current]:bg-fill"
    >
      <span className="flex justify-center">
        {"agent" in entry ? <AgentDot color={entry.agent.color} /> : <TriangleAlert className="text-bad" />}
      </span>
      <span className={"agent" in entry ? "truncate" : "truncate text-bad"}>{entry.title}</span>
      <span className="col-start-2 truncate text-xs text-muted">{entry.summary}</span>
    </button>
  );
}
