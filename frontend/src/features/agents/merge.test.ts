import { expect, test } from "vitest";
import { merge } from "./merge";

const text = (lines: string) => lines.replaceAll(" ", "\n");

test.each([
  ["different keys", "a:1 b:1 c:1", "a:2 b:1 c:1", "a:1 b:1 c:2", "a:2 b:1 c:2"],
  ["neighbouring keys", "a:1 b:1", "a:2 b:1", "a:1 b:2", "a:2 b:2"],
  ["one key to the same value", "a:1 b:1 c:1", "a:2 b:1 c:1", "a:2 b:1 c:2", "a:2 b:1 c:2"],
  ["a key, and what comes before it", "a:1 b:1", "a:1 b:2", "a:1 x:1 b:1", "a:1 x:1 b:2"],
  ["by removing one key and adding another", "a:1 b:1", "b:1", "a:1 b:1 c:1", "b:1 c:1"],
])("both changes are kept when the sides changed %s", (_, original, mine, theirs, merged) => {
  expect(merge(text(original), text(mine), text(theirs))).toBe(text(merged));
  expect(merge(text(original), text(theirs), text(mine))).toBe(text(merged));
});

test.each([
  ["changed one key", "a:1 b:1", "a:2 b:1", "a:3 b:1"],
  ["changed and removed one key", "a:1 b:1", "a:2 b:1", "b:1"],
  ["added one key", "a:1 ---", "a:1 b:1 ---", "a:1 b:2 ---"],
  [
    "changed one of two keys that look alike",
    "x: c t:5 y: c t:5 ---",
    "x: c t:6 y: c t:5 ---",
    "x: c t:7 y: c t:5 ---",
  ],
])("nothing is merged when the sides %s", (_, original, mine, theirs) => {
  expect(merge(text(original), text(mine), text(theirs))).toBeUndefined();
  expect(merge(text(original), text(theirs), text(mine))).toBeUndefined();
});
