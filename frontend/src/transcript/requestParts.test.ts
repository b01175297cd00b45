import { expect, it } from "vitest";
import { requestParts } from "./requestParts";

it("lays out a request's settings, tools and messages", () => {
  const body = JSON.stringify({
    model: "small",
    options: { num_ctx: 4096 },
    tools: [{ function: { name: "read", description: "Reads a file." } }],
    messages: [
      { role: "user", content: "Look\nhere" },
      { role: "assistant", tool_calls: [{ function: { name: "read", arguments: { path: "a.go" } } }] },
      { role: "tool", tool_name: "read", content: "package a" },
    ],
  });
  expect(requestParts(body)).toEqual([
    { title: "settings", text: 'model: small\noptions: {"num_ctx":4096}' },
    { title: "tools", text: "read: Reads a file." },
    { title: "user", text: "Look\nhere" },
    { title: "assistant", text: '→ read {"path":"a.go"}' },
    { title: "tool · read", text: "package a" },
  ]);
});
