import { describe, expect, it } from "vitest";
import { complete, parseCommand, triggerAt } from "./completion";

/** Completes at the | in `marked`, and marks the caret in the result. */
function completed(marked: string, value: string): string | undefined {
  const text = marked.replace("|", "");
  const trigger = triggerAt(text, marked.indexOf("|"));
  const result = trigger && complete(text, trigger, value);
  return result && `${result.text.slice(0, result.caret)}|${result.text.slice(result.caret)}`;
}

describe("completion", () => {
  it.each([
    ["@ex|", "explorer", "@explorer |"],
    ["read\n@jw|t now", "auth/jwt.py", "read\n@auth/jwt.py |now"],
    ["see @no|", "my notes.md", 'see @"my notes.md" |'],
    ["/m|", "model", "/model |"],
  ])("turns %j with %s into %j", (marked, value, result) => expect(completed(marked, value)).toBe(result));

  it.each(["mail me@exam|", "look in /us|", "@explorer |"])("offers nothing at %j", (marked) => {
    expect(completed(marked, "x")).toBeUndefined();
  });
});

describe("parseCommand", () => {
  it("reads a command and its argument", () => {
    expect(parseCommand(" /Model qwen3:8b \n")).toEqual({ name: "model", argument: "qwen3:8b" });
  });

  it.each(["/etc/hosts is wrong", "/newer", "try /new"])("takes %j for a message", (text) => {
    expect(parseCommand(text)).toBeUndefined();
  });
});
