import { button, calling, expect, expectAccessible, saying, send, test, turnEnded } from "./harness";

test("a changed setting is saved without disturbing the rest of the file", async ({ page, home }) => {
  const file = (temperature: string) => `# Mine\r\n\r\nmodel:\r\n  temperature: ${temperature}  # calm\r\n`;
  home.write("settings.yaml", file("0.2"));
  await button(page, "Settings").click();

  const temperature = page.getByLabel("Temperature");
  await temperature.fill("70");
  await temperature.press("Enter");
  await expect(temperature).toHaveAccessibleDescription(/from 0 to 5/);
  expect(home.read("settings.yaml")).toBe(file("0.2"));
  await expectAccessible(page);

  await temperature.fill("0");
  await temperature.press("Enter");
  await expect.poll(() => home.read("settings.yaml")).toBe(file("0"));
  await temperature.fill("");
  await temperature.press("Enter");
  await expect.poll(() => home.read("settings.yaml")).toBe(file("null"));

  await page.getByLabel("Context window").click();
  await page.getByRole("option", { name: "Largest that fits" }).click();
  await expect.poll(() => home.read("settings.yaml")).toContain('context_window: "max"');

  await page.getByRole("switch", { name: "Subagents" }).click();
  await page.getByLabel("Persona").fill("Be brief.");
  await page.keyboard.press("Control+2");
  await expect(page.getByText("Subagents are turned off")).toBeVisible();
  await expect(() => expect(home.read("SOUL.md")).toBe("Be brief.\n")).toPass();
});

test("a broken settings file says where, and the controls return once it is fixed", async ({ page, home }) => {
  home.write("settings.yaml", "permissions:\n  mode: raed-only\n");
  await button(page, "Settings").click();
  await expect(page.getByRole("alert").filter({ hasText: "settings.yaml, line 2" })).toContainText("read-only, ask");
  await expect(page.getByLabel("Default mode", { exact: true })).toBeHidden();

  home.write("settings.yaml", "permissions:\n  mode: read-only\n");
  await button(page, "Check again").click();
  await expect(page.getByLabel("Default mode", { exact: true })).toHaveText("Read only");
});

test("a standing approval is listed until it is revoked", async ({ page, ollama }) => {
  await ollama.queue(calling("write", { path: "notes.txt", content: "new\n" }), saying("Done."));
  await send(page, "@implementer write notes");
  await button(page, /in this project$/).click();
  await turnEnded(page);

  await button(page, "Settings").click();
  const approvals = page.getByRole("region", { name: "Standing approvals" });
  await expect(approvals).toContainText(/In the project .*billing-api/);
  await button(approvals, "Revoke").click();
  await expect(approvals).toContainText("None.");
});
