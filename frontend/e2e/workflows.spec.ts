import { button, calling, expect, expectAccessible, inspect, saying, test, transcript } from "./harness";

test("a workflow is checked as it is typed, saved, and run through its gate", async ({ page, ollama, workspace }) => {
  await button(page, "Workflows").click();
  await button(page, /^deep-research/).click();
  await expect(page.getByRole("list", { name: "Steps" }).getByRole("listitem")).toHaveCount(6);
  await button(page, "New workflow").click();
  const yaml = page.getByRole("textbox", { name: "The workflow's YAML" });
  await yaml.press("Control+End");
  await page.keyboard.insertText("output: '{{steps.nothing.output}}'");
  await expect(page.getByRole("alert")).toContainText("Line 17: There is no step called nothing");
  await expectAccessible(page);
  await page.reload();
  await button(page, /^New workflow Unsaved/).click();
  await expect(yaml).toContainText("steps.nothing");
  await button(page, "Revert").click();
  await button(page, "Save").click();
  await page.getByRole("menuitem", { name: "For this project" }).click();

  await ollama.queue(calling("read", { path: "README.md" }), saying("It is here."), saying("Fixed it."));
  await page.getByRole("textbox", { name: "problem" }).fill('slow "start"');
  expect(workspace.read(".drover/workflows/find-and-fix.yaml")).toContain("gate: human");
  await button(page, "Run").click();
  await expect(page.getByRole("region", { name: "Approval" })).toContainText(
    /slow "start"\s+What was found: It is here/,
  );
  await ollama.queue(saying("Fixed it."));
  await button(page, "Allow").click();
  await expect(page.getByRole("listitem", { name: "fix" }).getByRole("img", { name: "Done" })).toBeVisible();
  await button(page, /^find explorer/).click();
  const pane = page.getByRole("article", { name: "explorer pane" });
  await button(pane, "Report").click();
  await expect(pane).toContainText("It is here.");
  await inspect(page, "workflow-step");
  await button(page, "Open its chat").click();
  await expect(transcript(page)).toContainText("Fixed it.");
});
