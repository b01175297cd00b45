import type { Agent, Agents, Broken, Origin } from "@/api";

type Source = Origin["source"];

/** A row of the list. `path` is set for one of Drover's own files, and is then also the id. */
export type Entry = {
  id: string;
  title: string;
  summary: string;
  source: Source;
  path?: string;
  agent?: Agent;
  broken?: Broken;
  /** Another definition of its name wins. */
  hidden?: boolean;
};

/** In order of precedence. */
export const groupTitles: Record<Source, string> = {
  project: "This project",
  "project-omp": "This project, from omp",
  proxyai: "This project, from ProxyAI",
  home: "Mine",
  settings: "Mine",
  omp: "From omp",
  "ollama-agent": "From ollama-agent",
  plugin: "From plugins",
  "built-in": "Built in",
};

export const fileName = (path: string) => path.split(/[\\/]/).at(-1) ?? path;

export const atLine = ({ line, reason }: { line: number; reason: string }) =>
  line > 0 ? `Line ${line}: ${reason}` : reason;

function isOwnFile({ source, path }: Origin): boolean {
  return (source === "project" || source === "home") && /\.(md|markdown)$/i.test(path);
}

/** A path as the user would type it in the project. */
export function shortPath(path: string, workspace: string): string {
  return workspace && /^[\\/]/.test(path.slice(workspace.length)) && path.startsWith(workspace)
    ? path.slice(workspace.length + 1)
    : path;
}

export function describeOrigin({ source, path }: Origin, name: string, workspace = ""): string {
  return source === "built-in" ? `the built-in ${name}` : `the ${name} in ${shortPath(path, workspace)}`;
}

export const idOf = (agent: Agent) => (isOwnFile(agent) ? agent.path : `agent:${agent.name}`);

function agentEntries(agent: Agent): Entry[] {
  const { name, description, source, hides } = agent;
  const path = isOwnFile(agent) ? agent.path : undefined;
  const summary = hides[0]
    ? `Replaces ${describeOrigin({ ...hides[0], path: fileName(hides[0].path) }, name)}`
    : description;
  const losers = hides.filter(isOwnFile).map(({ path, source }) => ({
    id: path,
    path,
    source,
    title: name,
    summary: "Hidden by this project's",
    hidden: true,
  }));
  return [{ id: idOf(agent), path, title: name, summary, source, agent }, ...losers];
}

function brokenEntry(broken: Broken): Entry {
  const { name, line, reason, source } = broken;
  const path = isOwnFile(broken) ? broken.path : undefined;
  return {
    id: path ?? `${broken.path}:${name}:${line}:${reason}`,
    path,
    title: (!/\.md$/i.test(broken.path) && name) || fileName(broken.path),
    summary: atLine(broken),
    source,
    broken,
  };
}

export function entriesOf({ agents, problems }: Pick<Agents, "agents" | "problems">): Entry[] {
  return [...agents.flatMap(agentEntries), ...problems.map(brokenEntry)];
}

/** Groups the entries that hold every word of the query by where they come from. */
export function groupEntries(entries: Entry[], query: string): { title: string; entries: Entry[] }[] {
  const words = query.toLowerCase().split(/[\s@]+/);
  const found = entries.filter(({ title, summary, agent }) => {
    const text = `${title} ${summary} ${agent?.description ?? ""}`.toLowerCase();
    return words.every((word) => text.includes(word));
  });
  return [...new Set(Object.values(groupTitles))].map((title) => ({
    title,
    entries: found.filter(({ source }) => groupTitles[source] === title),
  }));
}

/** The first of name-copy, name-copy-2 and so on that no agent has. */
export function copyName(name: string, { agents, problems }: Pick<Agents, "agents" | "problems">): string {
  const taken = new Set([...agents, ...problems].map((other) => other.name));
  let copy = `${name}-copy`;
  for (let number = 2; taken.has(copy); number++) copy = `${name}-copy-${number}`;
  return copy;
}
