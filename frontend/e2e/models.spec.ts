import type { Page } from "@playwright/test";
import { button, expect, expectAccessible, test } from "./harness";

const row = (page: Page, section: string, name: string) =>
  page.getByRole("region", { name: section }).getByRole("listitem", { name, exact: true });

const openModels = (page: Page) => button(page.getByRole("navigation"), "Models").click();

async function add(page: Page, source: string) {
  await page.getByRole("textbox", { name: "Model to add" }).fill(source);
  await page.keyboard.press("Enter");
}

test.describe("with no model", () => {
  // Which of these is recommended depends on the machine.
  const library = ["qwen3.6:27b", "qwen3.5:9b", "qwen3.5:4b", "qwen3.5:2b"].map((name) => ({ name, tools: true }));
  test.use({ ollamaOptions: { models: [], library } });

  test("the empty chat gets a first model in one click", async ({ page, drover }) => {
    await expect(page.getByRole("heading", { name: "Get your first model" })).toBeVisible();
    await expectAccessible(page);
    await button(page, /^Download qwen/).click();
    await expect(page.getByText("Ollama · ready")).toBeVisible();
    await expect(page.getByRole("heading", { name: /your (first )?model/ })).toBeHidden();
    expect(JSON.parse(await drover.run("models", "--json"))).toMatchObject([{ tools: true, default: true }]);
  });
});

test.describe("the Models page", () => {
  const library = [{ name: "coder:7b" }, { name: "endless:1b", pullDelay: 60e9 }];
  test.use({ ollamaOptions: { library } });

  test("adds a model, makes it the default and removes it", async ({ page, home }) => {
    await openModels(page);
    await add(page, "coder:7b");
    const coder = row(page, "Installed", "coder:7b");
    await button(coder, "Make default").click();
    await expect(coder.getByText("Default", { exact: true })).toBeVisible();
    expect(home.read("settings.yaml")).toContain("coder:7b");
    await expectAccessible(page);

    await button(coder, "Remove coder:7b").click();
    await button(page.getByRole("dialog"), "Remove").click();
    await expect(coder).toBeHidden();
    await expect(row(page, "Installed", "scripted:latest").getByText("Default", { exact: true })).toBeVisible();
  });

  test("cancels a download, and explains one that cannot work", async ({ page }) => {
    await openModels(page);
    await add(page, "endless:1b");
    const endless = row(page, "Add a model", "endless:1b");
    await button(endless, "Cancel").click();
    await expect(endless).toBeHidden();

    await add(page, "typo");
    await expect(page.getByRole("alert")).toContainText("no model named typo");
    await button(row(page, "Add a model", "typo"), "Dismiss").click();

    await add(page, "not a model");
    await expect(page.getByText("is not a model that Drover can add").first()).toBeVisible();
    await expect(page.getByRole("textbox", { name: "Model to add" })).toHaveValue("not a model");
  });

  test("starts an Ollama that has stopped", async ({ page, ollama }) => {
    await expect(page.getByText("Ollama · ready")).toBeVisible();
    await ollama.stop();
    ollama.allowStart();
    await openModels(page);
    await button(page, "Start Ollama").click();
    await expect(row(page, "Installed", "scripted:latest")).toBeVisible();
    await expect(page.getByText("Ollama · ready")).toBeVisible();
  });
});
