import { expect, test } from "vitest";
import type { Entry } from "@/api";
import { formOf, textOf } from "./form";

const entryOf = (text: string) => JSON.parse(text).mcpServers.x;

test.each<Entry>([
  {
    type: "stdio",
    command: "C:\\Program Files\\x.exe",
    args: ["", `it's "so"`, "--a=b c"],
    env: { A: "b=c" },
    cwd: "sub",
    tools: ["log", "diff"],
    disabledTools: ["commit"],
  },
  { type: "sse", url: "https://example.com/sse", headers: { Authorization: "Bearer a:b" }, timeout: 5, tools: [] },
])("an entry comes through the form unchanged", (entry) => {
  expect(entryOf(textOf(formOf("x", entry), entry))).toEqual(entry);
});

test("variables can be pasted from a shell", () => {
  const form = { ...formOf("x"), target: " npx  -y 'a b' ", pairs: 'export A="1"\r\n\nB = 2' };
  expect(entryOf(textOf(form))).toEqual({
    type: "stdio",
    command: "npx",
    args: ["-y", "a b"],
    env: { A: "1", B: "2" },
  });
});

test("what cannot be read is named", () => {
  expect(() => textOf({ ...formOf("x"), target: 'npx "a' })).toThrow("not closed");
  expect(() => textOf({ ...formOf("x"), target: "npx", pairs: "A=1\nB" })).toThrow("line 2");
  expect(() => textOf({ ...formOf("x"), target: "npx", timeout: "1 min" })).toThrow("number of seconds");
});
