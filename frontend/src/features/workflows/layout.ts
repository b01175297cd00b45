export type Node = { id: string; depends_on: string[] };

/** Rows of steps, each below all that it depends on. A dependency that is unknown or closes a cycle is ignored. */
export function rowsOf<Step extends Node>(steps: Step[]): Step[][] {
  const depths = new Map<string, number>();
  function depthOf(id: string): number {
    const step = steps.find((other) => other.id === id);
    if (!step) return -1;
    if (!depths.has(id)) {
      depths.set(id, -1);
      depths.set(id, Math.max(-1, ...step.depends_on.map(depthOf)) + 1);
    }
    return depths.get(id) ?? 0;
  }
  const rows: Step[][] = [];
  for (const step of steps) {
    const depth = depthOf(step.id);
    rows[depth] = [...(rows[depth] ?? []), step];
  }
  return rows.filter(Boolean);
}

/** The dependencies that no other of the step's implies. Drawing the rest would only cross boxes. */
export function directDependencies(step: Node, steps: Node[]): string[] {
  const dependenciesOf = (id: string) => steps.find((other) => other.id === id)?.depends_on ?? [];
  const implied = new Set(step.depends_on.flatMap(dependenciesOf));
  for (const id of implied) for (const earlier of dependenciesOf(id)) implied.add(earlier);
  return step.depends_on.filter((id) => !implied.has(id));
}
