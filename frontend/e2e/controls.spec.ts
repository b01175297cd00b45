import type { Locator, Page } from "@playwright/test";
import { button, expect, test } from "./harness";

// Each test works every control, and compares what the page sent with the keys that the engine's API describes.

async function keysOf(page: Page, schema: string): Promise<string[]> {
  const description = await page.evaluate(async () => {
    const headers = { Authorization: `Bearer ${sessionStorage.getItem("drover.token")}` };
    return (await fetch("/api/openapi.json", { headers })).json();
  });
  return Object.keys(description.components.schemas[schema].properties);
}

/** Keeps the bodies that the page sends to a path. */
function record<Body = object>(page: Page, path: RegExp): Body[] {
  const bodies: Body[] = [];
  page.on("request", (request) => {
    if (path.test(new URL(request.url()).pathname) && request.postData()) bodies.push(request.postDataJSON());
  });
  return bodies;
}

async function expectAllSet(keys: string[], sent: () => (object | undefined)[]) {
  await expect.poll(() => keys.filter((key) => !sent().some((values) => values && key in values))).toEqual([]);
}

/** Sets controls by their labels: types a text, picks an option or an item by a pattern, or flips a switch. */
async function set(scope: Locator, values: Record<string, string | RegExp | true>) {
  const page = scope.page();
  for (const [name, value] of Object.entries(values)) {
    const named = (role: "textbox" | "switch" | "combobox" | "button") => scope.getByRole(role, { name, exact: true });
    if (typeof value === "string") {
      await named("textbox").last().fill(value);
      await named("textbox").last().blur();
    } else if (value === true) {
      await named("switch").click();
    } else {
      await named("combobox").or(named("button")).last().click();
      await page
        .getByRole("option", { name: value })
        .or(page.getByRole("menuitem", { name: value }))
        .click();
      await expect(page.getByRole("listbox").or(page.getByRole("menu"))).toBeHidden();
    }
  }
}

test("every setting, and every key of a host and of a server, has a control", async ({ page, ollama }) => {
  const [main, dialog] = [page.getByRole("main"), page.getByRole("dialog")];
  const settings = record<{ sampling?: object }>(page, /settings$/);
  await button(page, "Settings").click();
  await set(main, {
    "Ollama address": ollama.url,
    "Default model": /^scripted/,
    "Context window": /^8,192/,
    Thinking: /Low/,
    "Guided steps": /Always/,
    "Default mode": /^Auto/,
    Subagents: true,
    Persona: "Be brief.",
    "Subagents at once": "2",
    "Report length in a batch": "500",
    "Jobs at once": "2",
    "Brief me when a job ends": true,
    "Search engine": /SearXNG/,
    "SearXNG address": ollama.url,
    "OpenTelemetry endpoint": ollama.url,
    "Include text": true,
    Temperature: "1",
    "Top P": "1",
    "Top K": "1",
    "Min P": "1",
    "Presence penalty": "1",
    "Repeat penalty": "1",
  });
  await set(main, { Temperature: "" });
  await expectAllSet(await keysOf(page, "SettingsChange"), () => settings);
  await expectAllSet(await keysOf(page, "Sampling"), () => settings.map(({ sampling }) => sampling));

  const hosts = record(page, /hosts\/lab$/);
  await button(page, "Add a host").click();
  await set(dialog, {
    Provider: /vLLM/,
    Name: "lab",
    Address: ollama.url,
    "Key variable": "LAB_KEY",
    Slots: "2",
    "Context window": "4096",
    "Input price": "1",
    "Output price": "2",
  });
  await page.getByLabel("Slots").press("Enter");
  await expectAllSet(await keysOf(page, "HostEntry"), () => hosts);

  const servers = record<{ text: string }>(page, /servers$/);
  await button(page, "Tools").click();
  const limits = { "Seconds for a call": "5", "Only these tools": "a", "Never these tools": "b" };
  const kinds: Record<string, string | RegExp>[] = [
    { Name: "one", Command: "no-such-program x", Environment: "A=1", Folder: "auth" },
    { Name: "two", Kind: /HTTP/, Address: ollama.url, Headers: "A: 1" },
  ];
  for (const kind of kinds) {
    await button(page, "Add a server").click();
    await button(dialog, /time limit/).click();
    await set(dialog, { ...kind, ...limits });
    await button(dialog, "Add and start").click();
  }
  await expectAllSet(await keysOf(page, "Entry"), () =>
    servers.flatMap(({ text }) => Object.values<object>(JSON.parse(text).mcpServers)),
  );
});

test("every key of an agent, of its servers and of an override has a control", async ({ page, home, ollama }) => {
  home.write("agents/notes.md", "---\nname: notes\ndescription: Takes notes.\ntools: read\n---\nWrite.");
  home.write("skills/style/SKILL.md", "---\nname: style\ndescription: House style.\n---\nBe brief.");
  const editor = page.getByRole("region", { name: "Editor" });
  await button(page, "Agents").click();

  const overrides = record(page, /override$/);
  await button(editor, "Your overrides").click();
  await set(editor, {
    "Model override": /^scripted/,
    "Prewalk override": /^Off/,
    "Advisor override": /^Off/,
    "Turn limit override": "7",
    "Tools override": true,
    "Allow a tool": /^edit/,
    Enabled: true,
  });
  await expect(editor).toContainText("Your override is used instead: read, edit.");
  await expect(editor).toContainText("Can change your files");
  await set(editor, { "Tools override": true });
  await expect(editor).toContainText("Cannot change your files");
  await expectAllSet(await keysOf(page, "OverrideChange"), () => overrides);
  expect(home.read("settings.yaml")).toMatch(/max_turns"?: ?7/);

  const drafts = record<{ changed?: string[]; values?: { mcp_servers?: object[] } }>(page, /review$/);
  for (const more of [/^Skills/, /^Provider/, /^Its own MCP/, /^Name and/]) await button(editor, more).click();
  await button(editor, "grep").click();
  await set(editor, {
    Name: "minutes",
    Color: /red/,
    "When should it be used?": "For minutes.",
    Instructions: "Be brief.",
    Model: /^scripted/,
    Thinking: /Low/,
    Context: /^8k/,
    "Add skill": /^style/,
    "Add agent": /^explorer/,
    "Add tool": /^bash/,
    "Output schema": "{}",
    "Turn limit": "5",
    "Always wait for it": true,
    "Fill in variables": true,
    "Off by default": true,
    Provider: /^ollama/,
    Temperature: "1",
    Prewalk: /^On/,
    Advisor: /^On/,
    "External agent": /Codex/,
    "Add its own server": /A command/,
    Command: "no-such-program",
    Folder: "auth",
    Arguments: "x",
    Environment: "A=1",
    "Only these tools": "a",
    "Never these tools": "b",
    "Seconds for a call": "5",
    "Use server-1": true,
  });
  await set(editor, { "Add its own server": /An address/, Address: ollama.url, Transport: /HTTP/, Headers: "A=1" });
  await button(page, "Add a sample request").click();
  await page.keyboard.type("Take the minutes\n");
  await expectAllSet(await keysOf(page, "Keys"), () =>
    drafts.map(({ changed = [] }) => Object.fromEntries(changed.map((key) => [key, true]))),
  );
  await expectAllSet(await keysOf(page, "Server"), () => drafts.flatMap(({ values }) => values?.mcp_servers ?? []));
});
