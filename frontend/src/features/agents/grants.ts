import type { Keys, ListedServer, ToolInfo } from "@/api";

export const allServers = "mcp__*";

export type GlobalServer = Pick<ListedServer, "name" | "tools">;

/** The list that an agent has: its own, or the one that having none stands for. */
export function listedTools(tools: string[] | undefined, catalogue: ToolInfo[]): string[] {
  return tools ?? [...catalogue.filter((tool) => tool.default).map(({ name }) => name), allServers];
}

const wholeServer = (server: string) => `mcp__${server}`;

function concerns(pattern: string, server: string): boolean {
  return `${pattern}__`.toLowerCase().startsWith(`${wholeServer(server)}__`.toLowerCase());
}

export function grantsWhole(listed: string[], server: string): boolean {
  const spellings = [allServers, wholeServer(server), `${wholeServer(server)}__*`].map((name) => name.toLowerCase());
  return listed.some((pattern) => spellings.includes(pattern.toLowerCase()));
}

export function usesServer(listed: string[], server: string): boolean {
  return listed.some((pattern) => pattern === allServers || concerns(pattern, server));
}

export function grantedOf(listed: string[], { name, tools }: GlobalServer) {
  return tools.filter((tool) => tool.enabled && (grantsWhole(listed, name) || listed.includes(tool.full_name)));
}

/** Grants just these tools of one server, or all of them. What the other servers were granted stays. */
export function withServer(
  listed: string[],
  servers: GlobalServer[],
  server: string,
  tools: string[] | "all",
): string[] {
  const spelled = listed.flatMap((pattern) =>
    pattern === allServers ? servers.map(({ name }) => wholeServer(name)) : pattern,
  );
  return [
    ...new Set([
      ...spelled.filter((pattern) => !concerns(pattern, server)),
      ...(tools === "all" ? [wholeServer(server)] : tools),
    ]),
  ];
}

export type Reach = "external" | "edits" | "commands" | "delegates" | "servers" | "none";

type Rights = Pick<Keys, "disallowed_tools" | "spawns" | "mcp_servers" | "external_agent">;

/** The widest way in which an agent can change files. A tool that is not known to only read counts as changing. */
export function reachOf(listed: string[], rights: Rights, servers: GlobalServer[]): Reach {
  const has = (tool: string) => listed.includes(tool) && !rights.disallowed_tools?.includes(tool);
  const onlyReads = (pattern: string) => {
    const covered = servers.filter(({ name }) => usesServer([pattern], name));
    const reads = (server: GlobalServer) => {
      const granted = grantedOf([pattern], server);
      return granted.length > 0 && granted.every(({ reading }) => reading);
    };
    return (pattern === allServers || covered.length > 0) && covered.every(reads);
  };
  if (rights.external_agent) return "external";
  if (has("edit") || has("write")) return "edits";
  if (has("bash")) return "commands";
  if (rights.spawns?.length || has("task")) return "delegates";
  if (rights.mcp_servers?.length || !listed.filter((name) => name.startsWith("mcp__") && has(name)).every(onlyReads))
    return "servers";
  return "none";
}
