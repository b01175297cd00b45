import clsx from "clsx";
import { Network, Pencil, Plug, ShieldCheck, ShieldOff, SquareTerminal } from "lucide-react";
import type { ReactNode } from "react";
import type { ToolInfo } from "@/api";
import { Chip, Part } from "./controls";
import { useForm, useKey } from "./form";
import { listedTools, type Reach, reachOf } from "./grants";
import { ServerChips, useServers } from "./ServerChips";

const rows: { label: string; groups: ToolInfo["group"][] }[] = [
  { label: "Look", groups: ["look"] },
  { label: "Change", groups: ["change", "run"] },
  { label: "Web", groups: ["web"] },
  { label: "Memory", groups: ["memory"] },
  { label: "More", groups: ["other"] },
];

const reaches = {
  none: { icon: ShieldCheck, text: "Cannot change your files" },
  edits: { icon: Pencil, text: "Can change your files, if the mode allows" },
  commands: { icon: SquareTerminal, text: "Its commands can change files, if the mode allows" },
  delegates: { icon: Network, text: "Agents that it asks may change files" },
  servers: { icon: Plug, text: "Its MCP tools may change files, if you approve" },
  external: { icon: ShieldOff, text: "Can change anything that you can" },
} satisfies Record<Reach, unknown>;

export function Tools() {
  const { workspace, listing, review } = useForm();
  const [tools, setTools, error] = useKey("tools");
  const [disallowed_tools = [], setDenied] = useKey("disallowed_tools");
  const [spawns] = useKey("spawns");
  const [mcp_servers = []] = useKey("mcp_servers");
  const [external_agent] = useKey("external_agent");
  const { servers } = useServers(workspace);
  const listed = listedTools(tools, listing.tools);
  const has = (tool: string) => listed.includes(tool) && !disallowed_tools.includes(tool);

  function toggle(tool: string) {
    if (has(tool)) return setTools(listed.filter((other) => other !== tool));
    if (!listed.includes(tool)) setTools([...listed, tool]);
    if (disallowed_tools.includes(tool)) setDenied(disallowed_tools.filter((other) => other !== tool));
  }

  const override = review.agent?.override.tools;
  const rights = { disallowed_tools, spawns: override ? [] : spawns, mcp_servers, external_agent };
  const reach = reachOf(override ?? listed, rights, servers ?? []);
  const { icon: Icon, text } = reaches[reach];
  const withheld = review.written.disallowed_tools?.filter((tool) => has(tool) && tools?.includes(tool)) ?? [];
  const hint = external_agent
    ? `Drover's list of tools and its sandbox do not bind ${external_agent.id}.`
    : override
      ? `Your override is used instead: ${override.join(", ") || "no tools"}.`
      : !tools && "It lists none, so it has the default ones.";
  return (
    <Part
      title="Tools"
      error={
        error ??
        (withheld.length > 0
          ? `Another key in the file withholds ${withheld.join(", ")}. Remove it in Source.`
          : undefined)
      }
      hint={hint}
      aside={
        !error &&
        (servers || reach !== "none") && (
          <span
            className={clsx(
              "flex min-w-0 items-center gap-1 text-xs font-medium",
              reach === "none" ? "text-good" : "text-accent",
            )}
          >
            <Icon />
            {text}
          </span>
        )
      }
    >
      <div className="flex flex-col gap-2.75 rounded-lg border bg-card px-3 py-2.5">
        {rows.map(({ label, groups }) => (
          <Row key={label} label={label}>
            {listing.tools
              .filter(({ group }) => groups.includes(group))
              .map(({ name, description }) => (
                <Chip
                  key={name}
                  on={has(name)}
                  aria-pressed={has(name)}
                  title={description}
                  onClick={() => toggle(name)}
                >
                  {name}
                </Chip>
              ))}
          </Row>
        ))}
        <Row label="MCP">
          {mcp_servers.length > 0 ? (
            <span className="py-0.75 text-xs wrap-anywhere text-muted">
              Its own servers, below: {mcp_servers.map(({ name }) => name).join(", ")}
            </span>
          ) : (
            <ServerChips listed={listed} servers={servers ?? []} onChange={setTools} />
          )}
        </Row>
      </div>
    </Part>
  );
}

function Row({ label, children }: { label: string; children: ReactNode }) {
  return (
    // biome-ignore lint/a11y/useSemanticElements: a fieldset's legend cannot stand beside its controls
    <div role="group" aria-label={label} className="flex items-start">
      <div className="w-16.5 shrink-0 leading-6 text-muted">{label}</div>
      <div className="flex min-w-0 flex-wrap gap-1.5">{children}</div>
    </div>
  );
}
