import { Plus, ShieldOff, Trash2 } from "lucide-react";
import type { Keys } from "@/api";
import { Callout, Field, IconButton, Input, Menu, MenuItem, MenuSeparator, Switch } from "@/ui";
import { Chip, Choice, Lines, NumberInput, Pairs, Part } from "./controls";
import { useForm, useKey } from "./form";
import { useServers } from "./ServerChips";

type OwnServer = NonNullable<Keys["mcp_servers"]>[number];

export function OwnServers() {
  const { workspace } = useForm();
  const [own = [], setOwn, error] = useKey("mcp_servers");
  const { servers = [], ready } = useServers(workspace);
  const known = [...servers, ...ready].filter(({ name }) => !own.some((server) => server.name === name));
  const add = (server: OwnServer) => setOwn([...own, server]);
  const name = `server-${own.length + 1}`;
  return (
    <Part
      title="Its own MCP servers"
      error={error}
      hint="If it has any, they replace the global ones, and it may use all of their tools."
    >
      {own.map((server, index) => (
        <ServerCard
          key={index}
          server={server}
          onChange={(values) => setOwn(own.with(index, { ...server, ...values }))}
          onRemove={() => setOwn(own.toSpliced(index, 1))}
        />
      ))}
      <Menu
        trigger={
          <Chip className="self-start">
            <Plus />
            Add its own server
          </Chip>
        }
      >
        {known.map(({ name }) => (
          <MenuItem key={name} onSelect={() => add({ name })}>
            {name}
          </MenuItem>
        ))}
        {known.length > 0 && <MenuSeparator />}
        <MenuItem onSelect={() => add({ name, command: "" })}>A command…</MenuItem>
        <MenuItem onSelect={() => add({ name, url: "" })}>An address…</MenuItem>
      </Menu>
    </Part>
  );
}

const transports = [
  { value: "http", label: "Streamable HTTP" },
  { value: "sse", label: "Server-sent events" },
] as const;

type ServerCardProps = { server: OwnServer; onChange: (values: Partial<OwnServer>) => void; onRemove: () => void };

function ServerCard({ server, onChange, onRemove }: ServerCardProps) {
  const text = (key: "name" | "command" | "cwd" | "url") => (
    <Input
      className="font-mono text-xs"
      value={server[key] ?? ""}
      onChange={({ target }) => onChange({ [key]: target.value })}
    />
  );
  const isInline = server.command !== undefined || server.url !== undefined;
  return (
    <div className="mb-1 grid grid-cols-2 items-start gap-x-3 gap-y-2 rounded-lg border bg-card px-3 py-2.5">
      {isInline ? <Field label="Server name">{text("name")}</Field> : <span className="leading-6">{server.name}</span>}
      <div className="flex items-center justify-end gap-2">
        <Switch
          aria-label={`Use ${server.name}`}
          checked={!server.disabled}
          onCheckedChange={(on) => onChange({ disabled: !on })}
        />
        <IconButton icon={Trash2} label={`Remove ${server.name}`} onClick={onRemove} />
      </div>
      {server.command !== undefined && (
        <>
          <Field label="Command">{text("command")}</Field>
          <Field label="Folder">{text("cwd")}</Field>
          <Field label="Arguments">
            <Lines placeholder="One to a line" lines={server.args} onChange={(args) => onChange({ args })} />
          </Field>
          <Field label="Environment">
            <Pairs pairs={server.env} onChange={(env) => onChange({ env })} />
          </Field>
        </>
      )}
      {server.url !== undefined && (
        <>
          <Field label="Address">{text("url")}</Field>
          <Field label="Transport">
            <Choice
              value={server.type}
              options={transports}
              blank="Automatic"
              onChange={(type) => onChange({ type })}
            />
          </Field>
          <Field label="Headers">
            <Pairs pairs={server.headers} onChange={(headers) => onChange({ headers })} />
          </Field>
        </>
      )}
      {isInline && (
        <>
          <Field label="Only these tools">
            <Lines
              placeholder={server.tools ? "None" : "All. One to a line"}
              lines={server.tools}
              onChange={(tools) => onChange({ tools: tools.length > 0 ? tools : undefined })}
            />
          </Field>
          <Field label="Never these tools">
            <Lines
              placeholder="One to a line"
              lines={server.disabledTools}
              onChange={(disabledTools) => onChange({ disabledTools })}
            />
          </Field>
          <Field label="Seconds for a call">
            <NumberInput placeholder="Default" number={server.timeout} onChange={(timeout) => onChange({ timeout })} />
          </Field>
        </>
      )}
    </div>
  );
}

const custom = "custom";

const presets = [
  { value: "codex", label: "Codex" },
  { value: "claude", label: "Claude Code" },
  { value: "gemini", label: "Gemini CLI" },
  { value: "opencode", label: "OpenCode" },
  { value: "goose", label: "goose" },
  { value: "qwen", label: "Qwen Code" },
  { value: custom, label: "A command of your own" },
];

export function ExternalAgent() {
  const [external, setExternal, error] = useKey("external_agent");
  const { command = "", ...options } = external?.options ?? {};
  const change = (id: string, options: Record<string, string>, command: string) =>
    setExternal({ id, options: id === custom && command ? { command, ...options } : options });
  return (
    <>
      <Field label="External agent" error={error} hint="Another program that does the work in place of a model.">
        <Choice
          value={external?.id}
          options={presets}
          blank="None"
          onChange={(id) => (id ? change(id, options, command) : setExternal(undefined))}
        />
      </Field>
      {external && (
        <>
          <Callout tone="accent" icon={ShieldOff}>
            Drover's list of tools and its sandbox do not bind an external agent. It runs with your rights, and may send
            what it reads to its own provider.
          </Callout>
          {external.id === custom && (
            <Field
              label="Command of the agent"
              hint="It must speak the Agent Client Protocol on its standard input and output."
            >
              <Input
                className="font-mono text-xs"
                value={command}
                onChange={({ target }) => change(custom, options, target.value)}
              />
            </Field>
          )}
          <Field label="Options" hint="Such as model, mode or reasoning_effort.">
            <Pairs pairs={options} onChange={(next) => change(external.id, next, command)} />
          </Field>
        </>
      )}
    </>
  );
}
