import type { Page } from "@playwright/test";
import { button, composer, expect, inspect, saying, send, test, transcript, turnEnded } from "./harness";

const box = (page: Page) => page.getByRole("combobox", { name: /^Search commands/ });
const highlighted = (page: Page) => page.getByRole("option", { selected: true });
const heading = (page: Page) => page.getByRole("heading", { level: 1 }).first();

async function pick(page: Page, typed: string, entry: string) {
  await page.keyboard.press("ControlOrMeta+k");
  await box(page).fill(typed);
  await expect(highlighted(page)).toContainText(entry);
  await page.keyboard.press("Enter");
  await expect(box(page)).toBeHidden();
}

const fromMenu = (page: Page, id: string, argument?: string) =>
  page.evaluate((detail) => window.dispatchEvent(new CustomEvent("drover:command", { detail })), { id, argument });

test.use({ ollamaOptions: { models: ["scripted:latest", "other:8b"].map((name) => ({ name, tools: true })) } });

test("the palette reaches modes, models, agents, pages, chats and messages", async ({ page, ollama }) => {
  await ollama.queue(saying("Invoices go out monthly."));
  await send(page, "When is payday?");
  await turnEnded(page);

  await pick(page, "read only", "Mode: Read only");
  await expect(button(page, "Mode: Read only")).toBeVisible();
  await expect(composer(page)).toBeFocused();
  await pick(page, "other", "Model: other:8b");
  await expect(button(page, "Model: other:8b")).toBeVisible();
  await pick(page, "stngs", "Settings");
  await expect(heading(page)).toHaveText("Settings");
  await pick(page, "coderev", "Ask code-reviewer");
  await expect(composer(page)).toHaveValue("@code-reviewer ");
  await expect(composer(page)).toBeFocused();
  await pick(page, "edit explorer", "Edit explorer");
  await expect(page.getByRole("main").locator("[aria-current]")).toContainText("explorer");
  await pick(page, "is pay", "When is payday?");
  await expect(transcript(page)).toContainText("monthly");
  await pick(page, "nic", "New incognito chat");
  await expect(page.getByText("Incognito", { exact: true })).toBeVisible();

  await page.keyboard.press("ControlOrMeta+k");
  await expect(highlighted(page)).toContainText("When is payday?");
  await page.keyboard.press("ArrowDown");
  await expect(highlighted(page)).toHaveText("New chatCtrl+Shift+O");
  await expect(box(page)).toHaveAttribute("aria-activedescendant", (await highlighted(page).getAttribute("id")) ?? "");
  await inspect(page, "palette");
  await box(page).fill("zzz");
  await expect(page.getByText("Nothing matches “zzz”.")).toBeVisible();
  await page.keyboard.press("Escape");
  await pick(page, "monthly", "Invoices go out monthly.");
  await expect(transcript(page)).toContainText("monthly");
});

test("keys and native menus run the same commands, but not under a dialog", async ({ page, userHome, ollama }) => {
  await ollama.queue(saying("One moment", { holdEnd: "never" }));
  await send(page, "Hello");
  await fromMenu(page, "palette");
  await expect(box(page)).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(composer(page)).toBeFocused();
  await expect(button(page, "Stop")).toBeVisible();

  await page.keyboard.press("ControlOrMeta+/");
  await expect(page.getByRole("dialog", { name: "Keyboard shortcuts" })).toContainText("Open a folder…Ctrl+O");
  await inspect(page, "shortcuts");
  await page.keyboard.press("ControlOrMeta+4");
  await expect(heading(page)).toHaveText("Jobs");
  await expect(page.getByRole("main").locator(":focus")).toHaveText("Jobs page");

  await fromMenu(page, "generate-agent");
  await expect(page.getByRole("dialog")).toContainText("Generate");
  await page.keyboard.press("ControlOrMeta+1");
  await page.keyboard.press("Escape");
  await expect(heading(page)).toHaveText("Agents");

  userHome.write("shop/README.md", "# Shop\n");
  await fromMenu(page, "open-folder", `${userHome.path}/shop`);
  await expect(button(page, "Workspace: shop")).toBeVisible();
  await pick(page, "billing", "billing-api");
  await expect(button(page, "Workspace: billing-api")).toBeVisible();
});

test("a search hit opens its chat at the turn that holds the words", async ({ page, ollama }) => {
  const long = "Filler.\n\n".repeat(40);
  for (const [message, answer] of [
    ["One", long],
    ["Two", "The needle is here."],
    ["Three", long],
  ] as const) {
    await ollama.queue(saying(answer));
    await send(page, message);
    await turnEnded(page);
  }
  await page.keyboard.press("ControlOrMeta+Shift+O");
  await pick(page, "needle", "The needle is here.");
  await expect(transcript(page).getByText("The needle is here.")).toBeInViewport();
});

test("an agent that is turned off can be edited, but is not offered for work", async ({ page, home }) => {
  await expect(page.getByRole("list", { name: "Subagents" })).toContainText("explorer");
  home.write("settings.yaml", "overrides:\n  explorer:\n    enabled: false\n");
  await expect(page.getByRole("list", { name: "Subagents" })).not.toContainText("explorer");
  await pick(page, "explorer", "Edit explorer");
});

test("the oldest of 10,000 chats is found by its title", async ({ page, workspace }) => {
  const json = Array.from({ length: 10_000 }, (_, n) => ({
    id: `chat-${n}`,
    title: `Look into invoice number ${n} of the quarter`,
    workspace: workspace.path,
    mode: "ask",
    state: "idle",
    updated_at: "2026-01-01T12:00:00Z",
  }));
  await expect(page.getByText("No chats in this folder yet.")).toBeVisible();
  await page.route("**/api/chats", (route) => route.fulfill({ json }));
  await page.keyboard.press("ControlOrMeta+k");
  await box(page).fill("invoice");
  await expect(page.getByRole("group", { name: "Chats" }).getByRole("option")).toHaveCount(12);
  await box(page).fill("inv 9999");
  await expect(highlighted(page)).toContainText("number 9999");
});
