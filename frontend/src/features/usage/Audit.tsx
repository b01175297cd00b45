import clsx from "clsx";
import { Download } from "lucide-react";
import { type AuditEntry, api, call, useListing } from "@/api";
import { saveText } from "@/api/desktop";
import { joinFacts } from "@/transcript/format";
import { Button, Callout, useAction } from "@/ui";
import { PagedRows, Section } from "@/ui/Section";

const decided = {
  once: "you allowed it once",
  chat: "you allowed it for the chat",
  project: "you allowed it for the project",
  deny: "you denied it",
};

/** Every call of a chat and of all its subagents, with what the user decided. */
export function Audit({ chat }: { chat: string }) {
  const { data: entries = [], error } = useListing(
    () => call(api.GET("/api/chats/{chat}/audit", { params: { path: { chat } } })),
    { topics: ["chats"], key: chat },
  );
  const [save, saving] = useAction(() =>
    saveText(`audit-${chat}.jsonl`, entries.map((entry) => `${JSON.stringify(entry)}\n`).join("")),
  );
  if (error) return <Callout>The calls of this chat cannot be listed. {error}</Callout>;
  if (entries.length === 0) return null;
  const exporting = (
    <Button size="sm" icon={Download} busy={saving} onClick={save} className="text-ink">
      Export as JSON Lines
    </Button>
  );
  return (
    <Section title="Calls and decisions" aside={exporting}>
      <PagedRows items={entries}>{(entry, index) => <Row key={`${entry.at}${index}`} entry={entry} />}</PagedRows>
    </Section>
  );
}

function Row({ entry: { at, agent, tool, subject, outcome, summary, decisions = [] } }: { entry: AuditEntry }) {
  const answers = decisions.map(({ decision, reason }) => decided[decision] + (reason ? `: ${reason}` : ""));
  return (
    <li className="flex gap-3 px-3 py-1.5">
      <time
        dateTime={at}
        title={new Date(at).toLocaleString()}
        className="shrink-0 text-xs leading-5 text-muted tabular-nums"
      >
        {new Date(at).toLocaleTimeString()}
      </time>
      <div className="min-w-0 flex-1">
        <p title={subject} className="truncate">
          <b className="font-semibold">{agent}</b> {tool} <code className="font-mono text-xs">{subject}</code>
        </p>
        <p
          className={clsx(
            "text-xs wrap-anywhere",
            outcome === "failed" || outcome === "denied" ? "text-bad" : "text-muted",
          )}
        >
          {joinFacts(outcome, summary !== outcome && summary, ...answers)}
        </p>
      </div>
    </li>
  );
}
