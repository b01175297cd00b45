import { parsePatch } from "diff";
import { revealHidden } from "./revealHidden";

export type DiffLine = { kind: "kept" | "added" | "removed" | "note" | "file"; number?: number; text: string };

/** The rows of a unified diff. One that cannot be parsed is kept as it is, so that nothing is approved unseen. */
export function diffLines(diff: string): DiffLine[] {
  const rows: DiffLine[] = [];
  const hunks = hunksOf(diff);
  const several = hunks.some((hunk) => hunk.file !== hunks[0]?.file);
  for (const [position, hunk] of hunks.entries()) {
    if (several && hunk.file !== hunks[position - 1]?.file) rows.push({ kind: "file", text: revealHidden(hunk.file) });
    else if (position > 0) rows.push({ kind: "note", text: "⋯" });
    let { oldStart: before, newStart: after } = hunk;
    for (const line of hunk.lines) {
      const text = revealHidden(line.slice(1).replace(/\r$/, ""));
      if (line.startsWith("+")) rows.push({ kind: "added", number: after++, text });
      else if (line.startsWith("-")) rows.push({ kind: "removed", number: before++, text });
      else if (line.startsWith("\\")) rows.push({ kind: "note", text: text.trim() });
      else {
        rows.push({ kind: "kept", number: after++, text });
        before++;
      }
    }
  }
  return rows.length > 0
    ? rows
    : revealHidden(diff)
        .split("\n")
        .map((text) => ({ kind: "note", text }));
}

function hunksOf(diff: string) {
  try {
    return parsePatch(diff).flatMap(({ oldFileName = "", newFileName = "", hunks }) => {
      const file = (newFileName === "/dev/null" ? oldFileName : newFileName).slice("a/".length);
      return hunks.map((hunk) => ({ ...hunk, file }));
    });
  } catch {
    return [];
  }
}
