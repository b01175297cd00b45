import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { button, calling, composer, delegating, expect, expectAccessible, saying, test } from "./harness";

const path = ".drover/agents/api-reviewer.md";
const reviewer = [
  "\uFEFF---",
  "# Owned by the API team",
  "name: api-reviewer",
  "description: Review API changes for compatibility.",
  "tools: Read, Grep, TodoWrite",
  "",
  "maxTurns: 5 # enough",
  "examples: ['Does this break API clients?', Review my handler]",
  "---",
  "You review; you never edit.",
  "",
].join("\r\n");

const field = (page: Page, name: string) => page.getByRole("textbox", { name, exact: true });
const row = (page: Page, name: RegExp) => button(page.getByRole("navigation", { name: "Agents" }), name);

async function choose(page: Page, menu: string, item: string | RegExp) {
  await button(page, menu).click();
  await page.getByRole("menuitem", { name: item }).click();
}

async function save(page: Page) {
  await button(page, "Save").click();
  await expect(page.getByText("Unsaved", { exact: true })).toHaveCount(0);
}

test("saving changes only what was edited, and no edit is lost to a reload or a change on disk", async ({
  page,
  workspace,
}) => {
  await composer(page).fill("/agents ");
  await composer(page).press("Enter");
  await expect(row(page, /^explorer/)).toBeVisible();
  workspace.write(path, reviewer);
  await row(page, /^api-reviewer/).click();
  await expect(page.getByText("Cannot change your files")).toBeVisible();
  await expect(page.getByText(/^\d+ of 16,384 tokens$/)).toBeVisible();

  await button(page, "edit").click();
  await expect(page.getByText("Can change your files")).toBeVisible();
  await button(page, /turn limit/).click();
  await field(page, "Turn limit").fill("5000");
  await expect(page.getByText(/must be a whole number/)).toBeVisible();
  await field(page, "Turn limit").fill("8");
  for (const more of [/^Provider/, /^Its own MCP/, /^Name and/, /^Your overrides/]) await button(page, more).click();
  await expectAccessible(page);

  await page.reload();
  await expect(button(page, "edit")).toHaveAttribute("aria-pressed", "true");
  workspace.write(path, `${reviewer}Be brief.\r\n`);
  await button(page, "Apply my edits on top").click();
  await expect(field(page, "Instructions")).toContainText("Be brief.");
  await save(page);
  expect(workspace.read(path)).toBe(
    `${reviewer.replace("TodoWrite", "TodoWrite, edit").replace("5 #", "8 #")}Be brief.\r\n`,
  );
});

test("when both sides changed one key, the user picks a version and nothing is mixed", async ({ page, workspace }) => {
  const withTurns = (turns: number) => reviewer.replace("5 #", `${turns} #`);
  workspace.write(path, reviewer);
  await button(page, "Agents").click();
  await button(page, /turn limit/).click();

  for (const [choice, mine, theirs, kept] of [
    ["Discard my edits", 8, 9, 9],
    ["Keep only mine", 12, 20, 12],
  ] as const) {
    await field(page, "Turn limit").fill(`${mine}`);
    workspace.write(path, withTurns(theirs));
    await expect(page.getByText("Your edits touch the same lines")).toBeVisible();
    await expect(button(page, "Apply my edits on top")).toBeHidden();
    await expect(button(page, "Save")).toBeDisabled();
    await button(page, choice).click();
    await expect(field(page, "Turn limit")).toHaveValue(`${kept}`);
    if (kept === mine) await save(page);
    expect(workspace.read(path)).toBe(withTurns(kept));
  }
});

test("a broken file is fixed in Source, then renamed, duplicated and deleted", async ({ page, workspace }) => {
  workspace.write(".drover/agents/notes.md", "---\nname: notes\ndescription: Writes notes.\ntols: read\n---\nWrite.");
  await button(page, "Agents").click();
  await row(page, /^notes\.md Line 4: /).click();
  await button(page, "Source").click();
  await expect(page.getByRole("alert")).toContainText("Did you mean tools?");
  await expectAccessible(page);
  await field(page, "Source").fill("---\nname: minutes\ndescription: Writes notes.\ntools: read\n---\nWrite.");
  await save(page);
  await expect(row(page, /^minutes/)).toHaveAttribute("aria-current", "true");
  expect(existsSync(join(workspace.path, ".drover/agents/notes.md"))).toBe(false);

  await choose(page, "More", "Duplicate");
  await expect(field(page, "Name")).toHaveValue("minutes-copy");
  await field(page, "Name").fill("minutes");
  await expect(page.getByText("An agent named minutes is already defined")).toBeVisible();
  await field(page, "Name").fill("agenda");
  await save(page);
  expect(workspace.read(".drover/agents/agenda.md")).toContain("name: agenda\ndescription: Writes notes.");

  await expect(row(page, /^agenda Writes/)).toHaveAttribute("aria-current", "true");
  await choose(page, "More", "Delete…");
  await button(page.getByRole("dialog"), "Delete").click();
  await expect(row(page, /^agenda/)).toHaveCount(0);
});

test("a built-in is customized or turned off, and Claude Code's agents are offered", async ({
  page,
  workspace,
  home,
}) => {
  workspace.write(
    ".claude/agents/tester.md",
    "---\nname: tester\ndescription: Runs tests.\ntools: Read, Bash\n---\nTest.",
  );
  await button(page, "Agents").click();
  await button(page, "Import").click();
  await expect(page.getByRole("dialog")).toContainText("Tools: read, bash.");
  await button(page, "Done").click();
  await row(page, /^tester/).click();
  await page.keyboard.press("Space");
  await expect(row(page, /^tester Off/)).toBeVisible();

  await field(page, "Search agents").fill("EXPLORER");
  await page.keyboard.press("Enter");
  await choose(page, "Customize", "For all my projects");
  await expect(page.getByText("Replaces the built-in explorer.")).toBeVisible();
  await field(page, "Instructions").fill("You are ");
  await choose(page, "Insert variable", "subagent.name");
  await button(page, "Preview").click();
  await expect(page.getByRole("region", { name: "Rendered prompt" })).toContainText("You are explorer");
  await save(page);
  expect(home.read("agents/explorer.md")).toContain("template: true\n---\nYou are {{ subagent.name }}\n");
  await page.keyboard.press("ControlOrMeta+r");
  await expect(page.getByText(/^Read \d+ agents again\.$/)).toBeVisible();
});

test("the unsaved draft is tried with approvals, and put to the lead", async ({ page, workspace, ollama, drover }) => {
  workspace.write(path, reviewer);
  await button(page, "Agents").click();
  await field(page, "Instructions").fill("You are the unsaved one.");
  await button(page, "write").click();
  await ollama.queue(calling("write", { path: "REVIEW.md", content: "Fine." }), saying("I wrote the review."));
  await field(page, "Give it a task").fill("Write a review");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("region", { name: "Approval" })).toContainText("REVIEW.md");
  await expectAccessible(page);
  await button(page, "Allow").click();
  await expect(page.getByRole("region", { name: "Trial" })).toContainText("I wrote the review.");
  expect((await ollama.requests())[0]).toContain("You are the unsaved one.");
  expect(JSON.parse(await drover.run("chats", "list", "--json"))).toEqual([]);

  await ollama.queue(delegating("api-reviewer", "Check"), delegating("code-reviewer", "Review"));
  const choice = page.getByRole("region", { name: "Will the lead pick it?" });
  await button(choice, "Check").click();
  await expect(choice).toContainText("1 of 2");
  await expect(choice).toContainText("→ code-reviewer");
  expect(await ollama.requests()).toHaveLength(4);
  expect(workspace.read(path)).toBe(reviewer);
});
