import clsx from "clsx";
import { Check, Info, MessageSquare, Pencil, ShieldCheck, SquareTerminal } from "lucide-react";
import type { ReactNode } from "react";
import type { Agent, Broken } from "@/api";
import { efforts, windowLabel } from "@/features/settings/choices";
import { placeOf } from "@/features/settings/files";
import { openPage, startChat } from "@/shell/navigation";
import { AgentDot, Button, Callout, CopyButton, Page, Scrollable } from "@/ui";

export function AgentDetail({ agent, enabled }: { agent: Agent; enabled: boolean }) {
  const title = (
    <span className="flex items-center gap-2">
      <AgentDot color={agent.color} />
      <span className="truncate">{agent.name}</span>
    </span>
  );
  const chat = (
    <Button variant="primary" icon={MessageSquare} disabled={!enabled} onClick={() => startChat(`@${agent.name} `)}>
      Chat with it
    </Button>
  );
  return (
    <Page title={title} actions={chat}>
      {!enabled && (
        <Callout tone="accent" actions={<Button onClick={() => openPage("settings")}>Open Settings</Button>}>
          Subagents are turned off, so the lead does everything itself.
        </Callout>
      )}
      <Part title="When it is used">
        <p className="text-base wrap-anywhere">{agent.description}</p>
      </Part>
      {agent.notes.length > 0 && (
        <Callout tone="accent" icon={Info}>
          {agent.notes.join("\n")}
        </Callout>
      )}
      <Runtime agent={agent} />
      <Tools agent={agent} />
      <Part title="Instructions">
        <Scrollable className="max-h-96 rounded-lg border bg-card px-3.5 py-2.5 font-mono text-xs/5 wrap-anywhere whitespace-pre-wrap">
          {agent.instructions}
        </Scrollable>
      </Part>
      <Part title="Where it is defined">
        {agent.path ? (
          <Path path={agent.path} />
        ) : (
          <p className="text-muted">It comes with Drover. To replace it, add an agent of the same name.</p>
        )}
        {agent.hides.map(({ source, path }) => (
          <p key={source + path} className="text-xs wrap-anywhere text-muted">
            {path ? `Replaces the one in ${path}` : `Replaces the built-in ${agent.name}`}
          </p>
        ))}
      </Part>
    </Page>
  );
}

type BrokenDetailProps = { title: string; broken: Broken; agents: Agent[]; onRetry: () => void };

export function BrokenDetail({ title, broken, agents, onRetry }: BrokenDetailProps) {
  const blocksName = broken.name !== "" && !agents.some(({ name }) => name === broken.name);
  return (
    <Page title={title}>
      <Callout actions={<Button onClick={onRetry}>Check again</Button>}>
        <p className="font-medium">
          This did not load.{blocksName && ` Until it is fixed, @${broken.name} cannot run.`}
        </p>
        <p className="mt-1">{broken.reason}</p>
      </Callout>
      <Part title="Where to fix it">
        <Path path={broken.path} shown={placeOf(broken)} />
      </Part>
    </Page>
  );
}

function Part({ title, aside, children }: { title: string; aside?: ReactNode; children: ReactNode }) {
  return (
    <section aria-label={title} className="flex flex-col gap-1.5">
      <div className="flex items-center justify-between gap-4">
        <h2 className="shrink-0 font-semibold">{title}</h2>
        {aside}
      </div>
      {children}
    </section>
  );
}

export function Path({ path, shown = path }: { path: string; shown?: string }) {
  return (
    <div className="flex items-center gap-1.5">
      <code className="min-w-0 font-mono text-xs wrap-anywhere">{shown}</code>
      <CopyButton label="Copy the path" text={path} />
    </div>
  );
}

function Runtime({ agent }: { agent: Agent }) {
  const { inherited } = agent;
  const facts = [
    { label: "Model", value: agent.model || "The chat's", inherits: inherited.model },
    { label: "Context", value: windowLabel(agent.context_window), inherits: inherited.context_window },
    {
      label: "Thinking",
      value: efforts.find(({ value }) => value === agent.effort)?.label,
      inherits: inherited.effort,
    },
    { label: "Turn limit", value: agent.max_turns },
    ...(inherited.temperature ? [] : [{ label: "Temperature", value: agent.temperature }]),
  ];
  return (
    <dl className="grid grid-cols-[repeat(auto-fit,minmax(9rem,1fr))] gap-3 rounded-lg border bg-card px-3.5 py-2.5">
      {facts.map(({ label, value, inherits }) => (
        <div key={label} className="min-w-0">
          <dt className="text-xs text-muted">
            {label}
            {inherits && " · inherited"}
          </dt>
          <dd className="font-medium wrap-anywhere">{value}</dd>
        </div>
      ))}
    </dl>
  );
}

const toolRows = [
  { label: "Look", tools: ["read", "grep", "glob", "ls", "current_time"] },
  { label: "Change", tools: ["edit", "write", "bash"] },
];

function reachOf(tools: string[]) {
  if (tools.includes("edit") || tools.includes("write")) {
    return { icon: Pencil, tone: "text-accent", text: "Can change your files, if the mode allows" };
  }
  if (tools.includes("bash")) {
    return { icon: SquareTerminal, tone: "text-accent", text: "Its commands can change files, if the mode allows" };
  }
  return { icon: ShieldCheck, tone: "text-good", text: "Cannot change your files" };
}

function Tools({ agent }: { agent: Agent }) {
  const { icon: Icon, tone, text } = reachOf(agent.tools);
  const rows = [...toolRows, { label: "MCP", tools: agent.mcp_servers }].filter(({ tools }) => tools.length > 0);
  const reach = (
    <div className={clsx("flex items-center gap-1.5 text-xs font-medium", tone)}>
      <Icon />
      {text}
    </div>
  );
  return (
    <Part title="Tools" aside={reach}>
      <div className="flex flex-col gap-2.5 rounded-lg border bg-card px-3.5 py-3">
        {rows.map(({ label, tools }) => (
          <div key={label} className="flex items-start">
            <div className="w-17 shrink-0 leading-6 text-muted">{label}</div>
            <ul aria-label={label} className="flex flex-wrap gap-1.5">
              {tools.map((tool) => (
                <ToolChip key={tool} name={tool} granted={label !== "MCP" && agent.tools.includes(tool)} />
              ))}
            </ul>
          </div>
        ))}
      </div>
    </Part>
  );
}

function ToolChip({ name, granted }: { name: string; granted: boolean }) {
  return (
    <li
      aria-label={`${name}: ${granted ? "allowed" : "not available"}`}
      className={clsx(
        "flex h-6 items-center gap-1 rounded-md border px-2 text-xs",
        granted ? "border-transparent bg-fill" : "border-dashed text-muted",
      )}
    >
      {granted && <Check />}
      {name}
    </li>
  );
}
