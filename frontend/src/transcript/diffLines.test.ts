import { describe, expect, it } from "vitest";
import { diffLines } from "./diffLines";

const header = "--- a/q.sql\n+++ b/q.sql\n";

describe("diffLines", () => {
  it("numbers removed lines by the old file and the others by the new", () => {
    expect(diffLines(`${header}@@ -7,2 +9,3 @@\n keep\n-old\n+new\n+more\n`)).toEqual([
      { kind: "kept", number: 9, text: "keep" },
      { kind: "removed", number: 8, text: "old" },
      { kind: "added", number: 10, text: "new" },
      { kind: "added", number: 11, text: "more" },
    ]);
  });

  it("does not take a changed line for a file header", () => {
    const rows = diffLines(`${header}@@ -1 +1 @@\n--- a comment\r\n+++ counter\r\n`);
    expect(rows.map((row) => row.text)).toEqual(["-- a comment", "++ counter"]);
  });

  it("spells out characters that would disguise a line", () => {
    const rows = diffLines(`${header}@@ -0,0 +1 @@\n+\tok\u202e\rrm\n`);
    expect(rows[0]?.text).toBe("\tok‹U+202E›‹U+000D›rm");
  });

  it.each([
    ["if x != 12 {", "if x%100 != 12 {", ["", "%100"]],
    ["total = price", "total = prices", ["price", "prices"]],
    ["a a", "a a a", ["", " a"]],
    ["😀 ok", "😁 ok", ["😀", "😁"]],
    ["  old", "  new", [undefined, undefined]],
  ])("marks what differs between %s and %s", (before, after, marked) => {
    const rows = diffLines(`${header}@@ -1 +1 @@\n-${before}\n+${after}\n`);
    expect(rows.map(({ text, differs }) => differs && text.slice(...differs))).toEqual(marked);
  });

  it("marks the gap between hunks", () => {
    const rows = diffLines(`${header}@@ -1 +1 @@\n-a\n+b\n@@ -40 +40 @@\n-c\n+d\n`);
    expect(rows.map((row) => row.number)).toEqual([1, 1, undefined, 40, 40]);
  });

  it("names each file where there are several", () => {
    const rows = diffLines(`${header}@@ -1 +1 @@\n-a\n+b\n--- a/old.sql\n+++ /dev/null\n@@ -1 +0,0 @@\n-c\n`);
    expect(rows.map((row) => row.text)).toEqual(["q.sql", "a", "b", "old.sql", "c"]);
  });

  it("shows all of a diff that it cannot parse", () => {
    const cut = `${header}@@ -1,9 +1,9 @@\n-a\n+b\n[cut here]`;
    expect(
      diffLines(cut)
        .map((row) => row.text)
        .join("\n"),
    ).toBe(cut);
  });
});
