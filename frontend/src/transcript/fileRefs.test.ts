import { describe, expect, it } from "vitest";
import { parseFileLink, splitFileRefs } from "./fileRefs";

const refsIn = (text: string) => splitFileRefs(text).flatMap(({ file }) => file ?? []);

describe("splitFileRefs", () => {
  it.each([
    ["see auth/jwt.py:48.", "auth/jwt.py", 48],
    ["(main.go:7:13)", "main.go", 7],
    ["src/App.tsx:10-20", "src/App.tsx", 10],
    ["app/(shop)/[id]/page.tsx:4", "app/(shop)/[id]/page.tsx", 4],
    ["Makefile:3", "Makefile", 3],
    [".ci/run:12", ".ci/run", 12],
    ["@docs/übersicht.md:2", "docs/übersicht.md", 2],
    ["C:\\code\\app.cs:9", "C:\\code\\app.cs", 9],
    ["a.go:5:func main() {", "a.go", 5],
  ])("finds the reference in %s", (text, path, line) => {
    expect(refsIn(text)).toEqual([{ path, line }]);
  });

  it.each([
    "at 10:30",
    "localhost:8080",
    "127.0.0.1:11434",
    "example.com:443",
    "https://a.b/c.js:3",
    "qwen3:8b",
    "llama3.2:3b",
    "library/qwen3:8b",
  ])("finds none in %s", (text) => expect(refsIn(text)).toEqual([]));

  it("loses no text", () => {
    const text = "a.go:1, then 12:00 and b/c.rs:22\n";
    expect(
      splitFileRefs(text)
        .map((span) => span.text)
        .join(""),
    ).toBe(text);
  });
});

describe("parseFileLink", () => {
  it.each([
    ["auth/jwt.py#L48", { path: "auth/jwt.py", line: 48 }],
    ["auth/jwt.py:48", { path: "auth/jwt.py", line: 48 }],
    ["my%20notes.md", { path: "my notes.md" }],
    ["javascript:alert(1)", undefined],
    ["file:///etc/hosts", undefined],
    ["//example.com/a.js", undefined],
    ["#heading", undefined],
  ])("reads %s", (href, file) => expect(parseFileLink(href)).toEqual(file));
});
