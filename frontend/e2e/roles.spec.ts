import { button, expect, expectAccessible, test } from "./harness";

test("a role that an agent uses gets a model, then fallbacks, and is removed", async ({ page, home, workspace }) => {
  workspace.write(".omp/agents/api-reviewer.md", '---\ndescription: Reviews.\nmodel: "@review"\n---\nReview.');
  await button(page.getByRole("navigation"), "Models").click();
  const roles = page.getByRole("region", { name: "Roles" });
  const review = roles.getByRole("listitem", { name: "@review" });
  await expect(review).toContainText("Used by api-reviewer");

  await review.getByRole("combobox").click();
  await page.getByRole("option", { name: "scripted:latest" }).click();
  await expect(review.getByRole("combobox")).toHaveText("scripted:latest");
  expect(home.read("settings.yaml")).toContain('model_roles:\n  review: "scripted:latest"');

  await button(review, /or fallbacks/).click();
  await expect(review.getByRole("textbox")).toBeFocused();
  await review.getByRole("textbox").fill("opus, scripted:latest");
  await page.keyboard.press("Enter");
  await expect(review).toContainText("opus is not one of Ollama's");

  await roles.getByRole("textbox", { name: "Role to add" }).fill("@Smol");
  await page.keyboard.press("Enter");
  await expect(roles.getByRole("listitem", { name: "@smol" })).toContainText("No agent uses it yet");
  await expectAccessible(page);

  await button(review, "Remove @review").click();
  await expect(review.getByRole("combobox")).toHaveText(/Not set/);
});
