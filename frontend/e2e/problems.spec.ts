import { button, composer, expect, expectAccessible, saying, send, test, transcript, turnEnded } from "./harness";

const specialist = "---\nname: auditor\ndescription: Audits code.\nmodel: special:latest\n---\nYou audit code.\n";

test("with Ollama down, one button starts it and retries", async ({ page, ollama }) => {
  await expect(button(page, "Model: scripted:latest")).toBeVisible();
  await ollama.stop();
  await send(page, "Are you there?");
  await expect(button(page, "Start Ollama and retry")).toBeVisible();
  await expectAccessible(page);
  ollama.allowStart();
  await ollama.queue(saying("I am now."));
  await button(page, "Start Ollama and retry").click();
  await expect(transcript(page)).toContainText("I am now.");
  await expect(transcript(page).getByText("Are you there?")).toHaveCount(1);
});

test.describe("when a subagent's model is missing", () => {
  test.use({ ollamaOptions: { library: [{ name: "special:latest", tools: true, pullDelay: 100e6 }] } });

  for (const [remedy, model] of [
    ["Download special:latest", "special:latest"],
    ["Use the lead's model", "scripted:latest"],
  ] as const) {
    test(`"${remedy}" gets the work done`, async ({ page, ollama, workspace }) => {
      workspace.write(".drover/agents/auditor.md", specialist);
      await ollama.queue(saying("All is well."));
      await send(page, "@auditor check it");
      await button(page, remedy).click();
      await expect(transcript(page)).toContainText("All is well.");
      expect((await ollama.requests()).map((body) => JSON.parse(body).model)).toEqual([model]);
    });
  }
});

test("broken settings lead to the Settings page, and the message can be retried", async ({ page, ollama, home }) => {
  await ollama.queue(saying("Hello."), saying("Working again."));
  await send(page, "Hi");
  await turnEnded(page);
  home.write("settings.yaml", "model: [unclosed\n");
  await send(page, "Still there?");
  await expect(transcript(page).getByRole("alert")).toContainText("settings.yaml");
  await button(transcript(page), "Open Settings").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Settings");
  home.write("settings.yaml", "");
  await button(page, "Hi").click();
  await button(page, "Retry").click();
  await expect(transcript(page)).toContainText("Working again.");
});

test("a failed subagent is marked as failed, and its cause is given once", async ({ page, ollama }) => {
  await ollama.queue(...Array.from({ length: 5 }, () => saying("Half an ans", { fault: "cut-stream" })));
  await send(page, "@explorer look");
  await turnEnded(page);
  await expect(page.getByRole("article", { name: "explorer task" })).toContainText("Failed");
  const cause = await transcript(page).getByRole("alert").locator("div div").first().innerText();
  await expect(transcript(page).getByText(cause)).toHaveCount(1);
});

test("without a connection the window says so and keeps the text, and it recovers by itself", async ({
  page,
  context,
  ollama,
}) => {
  await expect(composer(page)).toBeVisible();
  await context.setOffline(true);
  await composer(page).fill("Do not lose me");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert").filter({ hasText: "cannot be reached" }).first()).toBeVisible();
  await expect(composer(page)).toHaveValue("Do not lose me");
  await context.setOffline(false);

  await ollama.queue(saying("Got it.", { hold: "answer" }));
  await send(page, "Do not lose me");
  await page.route("**/api/feed*", (route) => route.abort());
  await ollama.release("answer");
  await expect(page.getByText("Reconnecting…")).toBeVisible();
  await page.unrouteAll();
  await turnEnded(page);
  await expect(transcript(page)).toContainText("Got it.");
  await expect(page.getByText("Reconnecting…")).toBeHidden();
});

test("an open chat outlives a restart of the engine", async ({ page, ollama, drover }) => {
  await ollama.queue(saying("Before."), saying("After."));
  await send(page, "One");
  await turnEnded(page);
  await drover.run("quit");
  await send(page, "Two");
  await expect(transcript(page)).toContainText(/Before\..*After\./);
});

test("started outside any project, the window asks for a folder and refuses one that does not exist", async ({
  page,
  workspace,
  drover,
}) => {
  await expect(composer(page)).toBeVisible();
  await page.route("**/api/client", (route) => route.fulfill({ json: { workspace: "" } }));
  await page.evaluate(() => [localStorage, sessionStorage].map((storage) => storage.clear()));
  await page.goto("about:blank");
  await page.goto(drover.url);
  await expect(page.getByRole("heading", { name: "Choose a folder to work in" })).toBeVisible();
  await button(page, "Open a folder…").click();
  await page.getByLabel("Path").fill(`${workspace.path}/nowhere`);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText("nowhere");
  await page.getByLabel("Path").fill(workspace.path);
  await button(page, "Open billing-api").click();
  await expect(composer(page)).toBeVisible();
});

test("the chat says when no sandbox works, and why", async ({ page }) => {
  const sandbox = { available: false, reason: "Install bubblewrap." };
  await page.route("**/api/engine", (route) => route.fulfill({ json: { sandbox } }));
  await page.reload();
  await button(page, /^No sandbox works/).click();
  await expect(page.getByText("Install bubblewrap.")).toBeVisible();
});
