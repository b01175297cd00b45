import type { Page } from "@playwright/test";
import { button, expect, expectAccessible, saying, test } from "./harness";

const plan = (...parts: [string, string][]) =>
  saying(JSON.stringify({ parts: parts.map(([part, takes]) => ({ part, takes })) }));

const reviewing = plan(["review migrations", "read"], ["never edit", "no edit"]);
const texts = JSON.stringify({
  name: "migration-checker",
  description: "Review SQL migrations for unsafe locks.",
  instructions: "You review migrations. Report each unsafe lock.",
  requests: ["Is this migration safe?", "Check the new index"],
});

async function describe(page: Page) {
  await button(page, "Agents").click();
  await button(page, "Generate").click();
  const wizard = page.getByRole("dialog", { name: "Generate an agent" });
  await wizard.getByLabel("What should the agent do?").fill("Review migrations, never edit");
  return wizard;
}

test("a draft arrives, is refined, tried and saved under a free name", async ({ page, ollama, workspace }) => {
  const taken = "---\nname: migration-checker\ndescription: Mine.\n---\nMine.";
  workspace.write(".drover/agents/migration-checker.md", taken);
  const wizard = await describe(page);
  await expectAccessible(page);
  await ollama.queue(reviewing, saying(texts, { holdEnd: "end" }));
  await button(wizard, "Generate").click();
  await expect(wizard.getByLabel("Instructions")).toHaveValue(/^You review migrations/);
  await expect(button(wizard, "Save")).toBeDisabled();
  await ollama.release("end");

  await expect(wizard.getByText(/already defined/)).toBeVisible();
  await expect(button(wizard, "Allow edit")).toBeEnabled();
  await expectAccessible(page);
  await wizard.getByLabel("Name").fill("lock-finder");

  await ollama.queue(
    plan(["fix them", "edit"]),
    saying('{"description":"Fix locks.","instructions":"You fix locks."}'),
  );
  await wizard.getByLabel("Refine in words").fill("Let it fix them");
  await button(wizard, "Refine").click();
  await expect(wizard.getByRole("listitem").filter({ hasText: "For “fix them”." })).toContainText("New");
  await button(wizard, "Go back to the draft before").click();
  await button(wizard, "Remove glob").click();

  await page.keyboard.press("Escape");
  await page.keyboard.press("Escape");
  await button(page, "Generate").click();
  await ollama.queue(saying("No locks here."));
  await wizard.getByPlaceholder("Give it a task").fill("Say hello");
  await page.keyboard.press("Enter");
  await expect(wizard.getByText("No locks here.")).toBeVisible();

  await button(wizard, "Save").click();
  await expect(wizard).toBeHidden();
  expect(workspace.read(".drover/agents/lock-finder.md")).toMatch(/tools: \[read, grep\]\n.*Is this migration safe/s);
  expect(workspace.read(".drover/agents/migration-checker.md")).toBe(taken);
});

test("a failure is shown, and stopping keeps the description", async ({ page, ollama }) => {
  const wizard = await describe(page);
  await ollama.queue(saying("No idea."), reviewing, saying(texts, { holdEnd: "never" }));
  await button(wizard, "Generate").click();
  await expect(wizard.getByRole("alert")).toContainText("did not fit the form");
  await expect(button(wizard, "Save")).toBeDisabled();

  await button(wizard, "Try again").click();
  await expect(wizard.getByLabel("Name")).toHaveValue("migration-checker");
  await button(wizard, "Stop").click();
  await expect(wizard.getByLabel("What should the agent do?")).toHaveValue("Review migrations, never edit");
});
