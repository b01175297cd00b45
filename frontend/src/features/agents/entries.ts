import type { Agent, Agents, Broken } from "@/api";

/** A row of the list: an agent, or a definition that did not load. */
export type Entry = { id: string; title: string; summary: string } & ({ agent: Agent } | { broken: Broken });

export const groupTitles: Record<Agent["source"], string> = {
  project: "This project",
  home: "Mine",
  settings: "Mine",
  "ollama-agent": "From ollama-agent",
  "built-in": "Built in",
};

function agentEntry(agent: Agent): Entry {
  return { id: agent.name, title: agent.name, summary: agent.description, agent };
}

function brokenEntry(broken: Broken): Entry {
  const { path, name, line, reason, source } = broken;
  const isListed = source === "settings" || source === "ollama-agent";
  return {
    id: `${path}:${name}:${line}:${reason}`,
    title: (isListed && name) || (path.split(/[\\/]/).at(-1) ?? path),
    summary: line ? `Line ${line}: ${reason}` : reason,
    broken,
  };
}

/** Groups the entries that hold every word of the query by where they come from, in order of precedence. */
export function groupEntries({ agents, problems }: Agents, query: string): { title: string; entries: Entry[] }[] {
  const words = query.toLowerCase().split(/[\s@]+/);
  const entries = [...problems.map(brokenEntry), ...agents.map(agentEntry)].filter(({ title, summary }) =>
    words.every((word) => `${title} ${summary}`.toLowerCase().includes(word)),
  );
  const groupOf = (entry: Entry) => groupTitles[("agent" in entry ? entry.agent : entry.broken).source];
  return [...new Set(Object.values(groupTitles))].map((title) => ({
    title,
    entries: entries.filter((entry) => groupOf(entry) === title),
  }));
}
