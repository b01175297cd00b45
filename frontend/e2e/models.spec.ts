import type { Page } from "@playwright/test";
import { button, expect, expectAccessible, saying, send, test, turnEnded } from "./harness";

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

test.describe("a model that is too big for the GPU and has no tools", () => {
  test.use({ ollamaOptions: { models: [{ name: "plain:12b", onCPU: 4e8 }] } });

  test("is shown in memory with its spill, and is unloaded", async ({ page, ollama }) => {
    await ollama.queue(saying('{"agent":"none"}'), saying("Hello."), saying("Hello."));
    await send(page, "Hi");
    await turnEnded(page);
    await openModels(page);
    const loaded = row(page, "In memory", "plain:12b");
    await expect(loaded).toContainText("40% on the CPU");
    await expect(loaded).toContainText("16k context");
    await expectAccessible(page);
    await button(loaded, "Unload").click();
    await expect(page.getByRole("region", { name: "In memory" })).toBeHidden();
  });

  test("is checked, after a check that was cancelled and one that failed", async ({ page, ollama }) => {
    await openModels(page);
    const model = row(page, "Installed", "plain:12b");
    await ollama.queue(saying('{"path":"staff/holidays.csv"}'), saying("", { hold: "for ever" }));
    await button(model, "Check").click();
    await expect(model.getByRole("status")).toHaveText("Can it call tools when guided?");
    await expectAccessible(page);
    await button(model, "Cancel").click();
    await expect(model.getByRole("status")).toBeHidden();

    await ollama.queue({ fault: "runner-crash" });
    await button(model, "Check").click();
    await expect(model.getByRole("alert")).toContainText("The check was not finished.");

    const forms = [
      { path: "staff/holidays.csv" },
      { path: "docs/prices.md" },
      { agent: "test-writer" },
      { agent: "translator" },
      { line: "PEAK_HEAT = 1240" },
    ];
    await ollama.queue(...forms.map((form) => saying(JSON.stringify(form))), saying("Once there was a ferry."));
    await button(model, "Check").click();
    await expect(model).toContainText("Drover guides this model. Even guided, do not count on it to edit.");
    await button(model, /writes 50 tokens a second/).click();
    await expect(model.getByRole("row", { name: /^delegate/ })).toContainText("Yes");
    await expect(model.getByRole("row", { name: /^edit/ })).toContainText("it said “PEAK_HEAT = 1240”");
    await expectAccessible(page);
  });
});
