import { button, composer, expect, expectAccessible, test } from "./harness";

test("agents are listed by source with their rights, and a broken file with its line", async ({ page, workspace }) => {
  await button(page, "Agents").click();
  await button(page, "See how to add one").click();
  const example = await page.getByRole("dialog").locator("pre").innerText();
  await page.keyboard.press("Escape");

  workspace.write(".drover/agents/api-reviewer.md", example);
  workspace.write(".drover/agents/notes.md", "---\nname: notes\ndescription: Writes notes.\ntols: read\n---\nWrite.");
  await button(page, "Read the files again").click();
  const project = page.getByRole("region", { name: "This project" });
  await button(project, /^notes\.md Line 4: /).click();
  await expect(page.getByRole("alert")).toContainText("Did you mean tools?");
  await expectAccessible(page);

  await page.getByRole("textbox", { name: "Search agents" }).fill("compatibility API");
  await expect(page.getByRole("navigation", { name: "Agents" }).getByRole("button")).toHaveCount(1);
  await expect(page.getByText("Cannot change your files")).toBeVisible();
  await expectAccessible(page);

  await button(page, "Chat with it").click();
  await expect(composer(page)).toHaveValue("@api-reviewer ");
});
