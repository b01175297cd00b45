import { ChevronRight, MessageSquare, Pencil, Play, RotateCw, ShieldQuestion, Square, Trash2 } from "lucide-react";
import { useState } from "react";
import { api, call, type ListedServer, type ServerChoices } from "@/api";
import { startChat } from "@/shell/navigation";
import { Fold } from "@/transcript/Fold";
import { revealHidden } from "@/transcript/revealHidden";
import { Badge, Button, Callout, Confirm, Scrollable, Spinner, Switch, useAction } from "@/ui";
import { SecretField } from "./SecretField";
import { ToolTable } from "./ToolTable";

const states = {
  idle: ["muted", "Starts when needed"],
  starting: ["accent", "Starting"],
  running: ["good", "Running"],
  failed: ["bad", "Failed"],
  unapproved: ["accent", "Needs your approval"],
  unset: ["accent", "Needs a value"],
  off: ["muted", "Off"],
  hidden: ["muted", "Hidden by another of this name"],
} as const;

const sources = { project: "This project", home: "All projects", "ollama-agent": "ollama-agent", plugin: "Plugin" };

type Props = { server: ListedServer; workspace: string; onEdit: () => void };

export function ServerRow({ server, workspace, onEdit }: Props) {
  const { name, source, state, enabled, tools, tokens, problem, log, path, variables = [] } = server;
  const [open, setOpen] = useState(false);
  const [removing, setRemoving] = useState(false);
  const params = { path: { server: server.id }, query: { workspace } };
  const [choose, choosing] = useAction((body: ServerChoices) =>
    call(api.PATCH("/api/servers/{server}", { params, body })),
  );
  const [start, starting] = useAction(() => call(api.POST("/api/servers/{server}/start", { params })));
  const [stop] = useAction(() => call(api.POST("/api/servers/{server}/stop", { params })));

  const isUp = state === "running" || state === "starting";
  const unset = variables.filter((variable) => variable.source === "unset");
  const asksForSecret = enabled && state === "failed" && unset.some((variable) => problem?.includes(variable.name));
  const [tone, label] = states[enabled ? (asksForSecret ? "unset" : state) : "off"];
  const summary = revealHidden(server.summary);
  const user = source === "agent" ? server.agents?.[0] : "general-purpose";
  const on = tools.filter((tool) => tool.enabled).length;

  return (
    <li aria-label={name} className="flex flex-col gap-3 px-3.5 py-2.5">
      <div className="flex items-center gap-3">
        <button
          type="button"
          aria-expanded={open}
          onClick={() => setOpen(!open)}
          className="grid min-w-0 flex-1 grid-cols-[auto_1fr] items-center gap-x-2 gap-y-0.5 rounded-sm text-left"
        >
          <ChevronRight className={open ? "rotate-90 text-muted" : "text-muted"} />
          <span className="flex min-w-0 items-center gap-1.5">
            <span className="mr-0.5 truncate font-medium">{name}</span>
            <Badge tone={tone}>
              {enabled && state === "starting" && <Spinner />}
              {label}
            </Badge>
          </span>
          <span className="col-start-2 truncate text-xs text-muted">
            {source === "agent" ? server.agents?.join(", ") : sources[source]} · <code>{summary.split("\n")[0]}</code>
          </span>
        </button>
        {tools.length > 0 && (
          <div className="shrink-0 text-right text-xs text-muted tabular-nums">
            <div>
              {on < tools.length && `${on} of `}
              {tools.length} {tools.length === 1 ? "tool" : "tools"}
            </div>
            <div title="An estimate of what these tools add to each request">
              ≈ {tokens.toLocaleString("en")} tokens
            </div>
          </div>
        )}
        <Switch aria-label={`Use ${name}`} checked={enabled} onCheckedChange={(enabled) => choose({ enabled })} />
      </div>

      {enabled && state === "unapproved" && (
        <Callout
          tone="accent"
          icon={ShieldQuestion}
          actions={
            <Button size="sm" busy={starting} onClick={start}>
              Approve and start
            </Button>
          }
        >
          {path ? "This project's files name this server." : "An agent names this ready entry."}{" "}
          {server.entry.url ? "What agents send it would go to:" : "It would run with all your rights:"}
          <pre className="mt-1.5 text-xs whitespace-pre-wrap">{summary}</pre>
        </Callout>
      )}
      {enabled && state === "failed" && !asksForSecret && (
        <Callout
          actions={
            <Button size="sm" busy={starting} onClick={start}>
              Try again
            </Button>
          }
        >
          {problem}
        </Callout>
      )}
      {(open ? variables : asksForSecret ? unset : []).map((variable) => (
        <SecretField
          key={variable.name}
          name={variable.name}
          onSaved={enabled && state === "failed" && unset.length <= 1 ? start : undefined}
        />
      ))}

      {open && (
        <>
          {tools.length > 0 ? (
            <ToolTable server={server} busy={choosing} onChoose={choose} />
          ) : (
            <p className="text-muted">
              {state === "running" ? "It offers no tools." : "Its tools are listed once it has run."}
            </p>
          )}
          <Fold label="Log">
            <Scrollable role="log" aria-label={`Log of ${name}`} className="max-h-56 font-mono text-xs">
              {log?.join("\n") || "Nothing since Drover started."}
            </Scrollable>
          </Fold>
          <div className="flex flex-wrap items-center gap-2">
            {enabled && (isUp || state === "idle") && (
              <Button size="sm" icon={isUp ? RotateCw : Play} busy={starting} onClick={start}>
                {isUp ? "Restart" : "Start"}
              </Button>
            )}
            {isUp && (
              <Button size="sm" icon={Square} onClick={stop}>
                Stop
              </Button>
            )}
            {enabled && on > 0 && state !== "hidden" && (
              <Button size="sm" icon={MessageSquare} onClick={() => startChat(`@${user} `)}>
                Use it
              </Button>
            )}
            <span title={path} className="min-w-0 flex-1 truncate text-right text-xs text-muted">
              {path}
            </span>
            {(source === "home" || source === "project") && (
              <>
                <Button size="sm" icon={Pencil} onClick={onEdit}>
                  Edit
                </Button>
                <Button size="sm" icon={Trash2} variant="danger" onClick={() => setRemoving(true)}>
                  Remove
                </Button>
              </>
            )}
          </div>
        </>
      )}
      {removing && (
        <Confirm
          title={`Remove ${name}?`}
          action="Remove"
          onConfirm={() => call(api.DELETE("/api/servers/{server}", { params }))}
          onClose={() => setRemoving(false)}
        >
          Its entry is taken out of {path}. To keep the entry, turn the server off instead.
        </Confirm>
      )}
    </li>
  );
}
