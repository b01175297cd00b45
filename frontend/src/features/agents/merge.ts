import { diffArrays } from "diff";

/** The original's lines from `start` up to `end`, and what stands in their place. */
type Change = { start: number; end: number; lines: string[] };

function changesOf(before: string[], after: string[]): Change[] {
  const changes: Change[] = [];
  let at = 0;
  for (const { value, added, removed } of diffArrays(before, after)) {
    const end = added ? at : at + value.length;
    if (added || removed) {
      const begun = changes.at(-1)?.end === at ? changes.pop() : undefined;
      changes.push({ start: begun?.start ?? at, end, lines: [...(begun?.lines ?? []), ...(added ? value : [])] });
    }
    at = end;
  }
  return changes;
}

/**
 * Both sides' changes to one text, or nothing if they changed the same lines in different ways. A change is tied to its
 * place in the original, where a patch would settle for any lines that look alike.
 */
export function merge(original: string, mine: string, theirs: string): string | undefined {
  const lines = original.split("\n");
  const all = [mine, theirs].flatMap((text) => changesOf(lines, text.split("\n")));
  const distinct = [...new Map(all.map((change) => [JSON.stringify(change), change])).values()];
  const lastFirst = distinct.sort((a, b) => b.start - a.start || b.end - a.end);
  const clash = lastFirst.some((change, index) => {
    const later = lastFirst[index - 1];
    return later && (change.end > later.start || change.start === later.end);
  });
  if (clash) return undefined;
  return lastFirst
    .reduce((merged, { start, end, lines }) => [...merged.slice(0, start), ...lines, ...merged.slice(end)], lines)
    .join("\n");
}
