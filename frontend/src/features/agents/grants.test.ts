import { describe, expect, it } from "vitest";
import { type GlobalServer, reachOf, withServer } from "./grants";

const tool = (server: string, name: string, reading: boolean) => ({
  name,
  full_name: `mcp__${server}__${name}`,
  description: "",
  tokens: 1,
  enabled: true,
  reading,
});

const git: GlobalServer = { name: "git", tools: [tool("git", "log", true), tool("git", "commit", false)] };
const neverRun: GlobalServer = { name: "github", tools: [] };

describe("reachOf", () => {
  it.each([
    [["read"], {}, "none"],
    [["read", "edit"], {}, "edits"],
    [["edit", "bash"], { disallowed_tools: ["edit"] }, "commands"],
    [["read"], { spawns: ["implementer"] }, "delegates"],
    [["mcp__git__log"], {}, "none"],
    [["mcp__git__commit"], {}, "servers"],
    [["mcp__git"], {}, "servers"],
    [["mcp__git__c*"], {}, "servers"],
    [["mcp__g*"], {}, "servers"],
    [["mcp__github"], {}, "servers"],
    [[], { mcp_servers: [{ name: "git" }] }, "servers"],
    [[], { external_agent: { id: "codex" } }, "external"],
  ])("takes %j with %j for %s", (listed, rights, reach) =>
    expect(reachOf(listed, rights, [git, neverRun])).toBe(reach),
  );

  it("finds no reach in every server when there is none", () => expect(reachOf(["mcp__*"], {}, [])).toBe("none"));
});

describe("withServer", () => {
  it("narrows one server and keeps the others that the wildcard granted", () => {
    expect(withServer(["read", "mcp__*"], [git, neverRun], "git", ["mcp__git__log"])).toEqual([
      "read",
      "mcp__github",
      "mcp__git__log",
    ]);
  });
});
