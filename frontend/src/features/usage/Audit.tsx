import clsx from "clsx";
import { Download } from "lucide-react";
import { useState } from "react";
import { type AuditEntry, api, call, useListing } from "@/api";
import { saveText } from "@/api/desktop";
import { joinFacts } from "@/transcript/format";
import { Button, useAction } from "@/ui";

const pageSize = 200;

const decided = {
  once: "you allowed it once",
  chat: "you allowed it for the chat",
  project: "you allowed it for the project",
  deny: "you denied it",
};

/** Every call of a chat and of all its subagents, with what the user decided. */
export function Audit({ chat }: { chat: string }) {
  const { data: entries = [] } = useListing(
    () => call(api.GET("/api/chats/{chat}/audit", { params: { path: { chat } } })),
    { topics: ["chats"], key: chat },
  );
  const [shown, setShown] = useState(pageSize);
  const [save, saving] = useAction(() =>
    saveText(`audit-${chat}.jsonl`, entries.map((entry) => `${JSON.stringify(entry)}\n`).join("")),
  );
  if (entries.length === 0) return null;
  return (
    <section aria-label="Audit" className="flex flex-col gap-2">
      <div className="flex items-center justify-between">
        <h2 className="font-semibold">Calls and decisions</h2>
        <Button size="sm" icon={Download} busy={saving} onClick={save}>
          Export as JSON Lines
        </Button>
      </div>
      <ol className="divide-y rounded-lg border bg-card">
        {entries.slice(0, shown).map((entry, index) => (
          <Row key={`${entry.at}${index}`} entry={entry} />
        ))}
      </ol>
      {entries.length > shown && (
        <Button size="sm" className="self-center" onClick={() => setShown(shown + pageSize)}>
          Show more
        </Button>
      )}
    </section>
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
