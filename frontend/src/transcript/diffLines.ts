import { parsePatch } from "diff";
import { revealHidden } from "./revealHidden";

export type DiffLine = {
  kind: "kept" | "added" | "removed" | "note" | "file";
  number?: number;
  text: string;
  /** The part of the text that differs from the line that it replaces, or that replaces it. */
  differs?: [from: number, to: number];
};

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
  markDifferences(rows);
  return rows.length > 0
    ? rows
    : revealHidden(diff)
        .split("\n")
        .map((text) => ({ kind: "note", text }));
}

/** Pairs the lines wherever some are replaced by as many others. */
function markDifferences(rows: DiffLine[]) {
  const signs = rows.map(({ kind }) => (kind === "removed" ? "-" : kind === "added" ? "+" : " ")).join("");
  for (const { 0: all, 1: removed = "", index } of signs.matchAll(/(-+)\+*/g)) {
    if (all.length !== 2 * removed.length) continue;
    for (let at = index; at < index + removed.length; at++) markPair(rows[at], rows[at + removed.length]);
  }
}

/** Marks whole words between the common start and end, unless the lines have neither. */
function markPair(before?: DiffLine, after?: DiffLine) {
  if (!before || !after) return;
  const [a, b] = [wordsOf(before.text), wordsOf(after.text)];
  const head = commonStart(a, b);
  const tail = commonStart(a.slice(head.length).reverse(), b.slice(head.length).reverse());
  const [start, end] = [head.join(""), tail.join("")];
  if (!(start + end).trim()) return;
  for (const line of [before, after]) line.differs = [start.length, line.text.length - end.length];
}

const wordsOf = (text: string): string[] => text.match(/[\p{L}\p{M}\p{N}_]+|./gsu) ?? [];

function commonStart(a: string[], b: string[]): string[] {
  const end = a.findIndex((word, position) => word !== b[position]);
  return end < 0 ? a : a.slice(0, end);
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
