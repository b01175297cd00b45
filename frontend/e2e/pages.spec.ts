import type { Page } from "@playwright/test";
import { awkward, button, calling, expect, fail, inspect, saying, send, stall, test, turnEnded } from "./harness";

const { long, japanese, arabic } = awkward;
const model = `hf.co/a-long-owner/${long}:Q4_K_M`;

const open = (page: Page, name: string) =>
  button(page.getByRole("complementary", { name: "Sidebar" }), new RegExp(`^${name}( \\d+)?$`)).click();

const agent = (name: string, text: string, more = "") =>
  `---\nname: ${name}\ndescription: ${text}\nexamples: [${text}]\n${more}---\n${text}\n`;

test("agents, the generator and workflows hold awkward text", async ({ page, workspace, home, ollama }) => {
  const server = `mcp_servers: [{name: ${long}, command: no-such-program}]\nmodel: ${model}\n`;
  workspace.write(`.drover/agents/${long}.md`, agent(long, japanese, server));
  workspace.write(".drover/agents/auditor.md", agent("auditor", arabic, "tools: read\n"));
  workspace.write(".drover/agents/broken.md", "---\nname: broken\ntols: read\n---\nWork.");
  home.write(`plugins/${long}/plugin.json`, JSON.stringify({ name: long, description: arabic }));
  home.write(`plugins/${long}/skills/${long}/SKILL.md`, `---\nname: ${long}\ndescription: ${japanese}\n---\nDo.`);
  await open(page, "Agents");
  await ollama.queue(calling("read", { path: "auth/jwt.py" }), saying(arabic));
  await page.getByLabel("Give it a task").fill(arabic);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("region", { name: "Trial" })).toContainText("Done");
  await page.setViewportSize({ width: 900, height: 600 });
  await button(page, "Try it").click();
  await inspect(page, "try-it");
  await page.setViewportSize({ width: 1440, height: 860 });
  await button(page, /^reconcile/).click();
  for (const part of [/^Skills/, /^Provider/, /^Its own/, /^Name and/, /^Your over/]) await button(page, part).click();
  await inspect(page, "agent-form");
  await button(page, "Add").click();
  await page.getByRole("menuitem", { name: "Plugins" }).click();
  await expect(page.getByRole("dialog")).toContainText(japanese);
  await inspect(page, "plugins");
  await page.keyboard.press("Escape");

  await button(page, "Generate").click();
  await page.getByLabel("What should the agent do?").fill(arabic);
  const draft = { name: long.slice(0, 40), description: japanese, instructions: arabic, requests: [japanese, arabic] };
  await ollama.queue(
    saying(JSON.stringify({ parts: [{ part: arabic, takes: "read" }] })),
    saying(JSON.stringify(draft), { holdEnd: "draft" }),
  );
  await page.keyboard.press("ControlOrMeta+Enter");
  await ollama.release("draft");
  await expect(page.getByLabel("Refine in words")).toBeVisible();
  await inspect(page, "generate");
  await button(page, "Close").click();

  const steps = ["a", "b", "c", long].map((id) => `  - {id: ${id}, subagent: summarizer, prompt: "${japanese}"}\n`);
  const last = `  - {id: last, subagent: summarizer, gate: human, depends_on: [a, b, c, ${long}], prompt: "${arabic}"}\n`;
  workspace.write(
    `.drover/workflows/${long}.yaml`,
    `name: ${long}\ndescription: ${arabic}\nsteps:\n${steps.join("")}${last}`,
  );
  workspace.write(".drover/workflows/wrong.yaml", "name: wrong\nsteps:\n  - id: a\n    subagent: nobody\n");
  await open(page, "Workflows");
  await button(page, /^reconcile/).click();
  await ollama.queue(...steps.map(() => saying(japanese)));
  await button(page, "Run").click();
  await expect(page.getByRole("region", { name: "Approval" })).toBeVisible();
  await inspect(page, "workflow");
});

test.describe(() => {
  test.use({ ollamaOptions: { models: [{ name: "scripted:latest", tools: true }, { name: model }] } });

  test("the other pages hold awkward text", async ({ page, home, ollama }) => {
    const host = `{provider: vllm, base_url: "${ollama.url}/${long}"}`;
    home.write(
      "settings.yaml",
      `model: {name: scripted:latest, temprature: 1}\nhosts: {${long.slice(0, 40)}: ${host}}\nmodel_roles: {${long.slice(0, 40)}: "${model}"}\nweb: {search: ollama}\n`,
    );
    home.write("SOUL.md", arabic);
    home.write("mcp.json", JSON.stringify({ mcpServers: { [long]: { command: `/no/${long}`, args: [japanese] } } }));
    await ollama.queue(calling("write", { path: `${long}.md`, content: arabic }), saying(arabic), saying(japanese));
    await send(page, `@implementer ${arabic}, in the background`);
    await button(page, /in this project$/).click();
    await expect(page.getByText(japanese)).toBeVisible();
    await ollama.queue(saying("Never.", { hold: "for ever" }));
    await send(page, `@summarizer ${japanese}, in the background`);
    await turnEnded(page);

    await open(page, "Jobs");
    await button(page, /^implementer/).click();
    await inspect(page, "jobs");
    await open(page, "Usage");
    await expect(page.getByRole("region", { name: "Calls and decisions" })).toBeVisible();
    await inspect(page, "usage");

    await open(page, "Memory");
    for (const fact of [long.repeat(3), japanese.repeat(3), arabic]) {
      await button(page, "Add").click();
      await page.getByRole("textbox", { name: "Fact" }).fill(fact);
      await page.keyboard.press("ControlOrMeta+Enter");
    }
    await expect(page.getByText("3 memories")).toBeVisible();
    await inspect(page, "memory");

    await open(page, "Tools");
    await button(page, /^reconcile/).click();
    await button(page.getByRole("listitem", { name: long }), /^(Start|Try again)$/).click();
    await expect(page.getByRole("alert")).toBeVisible();
    await inspect(page, "tools");
    await button(page, "Edit").last().click();
    await button(page, /time limit/).click();
    await inspect(page, "server");
    await button(page, "Cancel").click();

    await open(page, "Models");
    await expect(page.getByRole("region", { name: "Roles" })).toContainText(model);
    await inspect(page, "models");
    await open(page, "Settings");
    await expect(page.getByText("Did you mean temperature?")).toBeVisible();
    await inspect(page, "settings");
  });
});

test("every page says that it is loading, and why it failed", async ({ page }) => {
  const sources = {
    Agents: "agents",
    Workflows: "workflows",
    Jobs: "background",
    Tools: "servers",
    Memory: "memories",
    Models: "models",
    Usage: "usage",
    Settings: "settings",
  };
  const main = page.getByRole("main");
  for (const [name, source] of Object.entries(sources)) {
    await stall(page, `/api/${source}`);
    await open(page, name);
    await expect(main.getByRole("heading", { name, exact: true })).toBeVisible();
    await expect(main.getByRole("status")).toContainText("…");
    await open(page, name === "Jobs" ? "Usage" : "Jobs");
    await fail(page, `/api/${source}`);
    await open(page, name);
    await expect(main.getByRole("alert")).toContainText("input/output error");
    if (name === "Memory") await inspect(page, "failed");
    await page.unrouteAll();
    await button(main, "Try again").click();
    await expect(main.getByRole("alert")).toBeHidden();
  }
});

test("Tab goes through every page, and always shows where it is", async ({ page }) => {
  for (const name of ["Agents", "Workflows", "Jobs", "Tools", "Memory", "Models", "Usage", "Settings"]) {
    await open(page, name);
    await expect(page.getByRole("main").getByRole("heading", { level: 2 }).first()).toBeVisible();
    await button(page, /^Ollama/).focus();
    const stops = [];
    for (;;) {
      await page.keyboard.press("Tab");
      const stop = await page.evaluate(() => {
        const focused = document.querySelector<HTMLElement>("main :focus");
        const shows = focused && (focused.isContentEditable || getComputedStyle(focused).outlineStyle !== "none");
        return focused && { shows, html: focused.outerHTML.slice(0, 200) };
      });
      if (!stop) break;
      stops.push(stop);
    }
    expect(stops.length, name).toBeGreaterThan(0);
    expect(stops.filter(({ shows }) => !shows)).toEqual([]);
  }
});
