import { join } from "node:path";
import { button, expect, expectAccessible, Folder, saying, send, test, transcript } from "./harness";
import { startOllama } from "./ollama";

test("a host is added in Settings, chosen for a chat, and removed", async ({ page, home, userHome, drover }) => {
  const lab = await startOllama(
    { models: [{ name: "far:7b", tools: true }] },
    new Folder(join(userHome.path, "lab")).path,
  );
  await button(page, "Settings").click();
  await button(page, "Add a host").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Name").fill("lab");
  await button(dialog, "Save").click();
  await expect(dialog.getByRole("alert")).toContainText("has no address");
  await expectAccessible(page);
  await dialog.getByLabel("Address").fill(lab.url);
  await dialog.getByLabel("Slots").fill("2");
  await dialog.getByLabel("Slots").press("Enter");

  await expect(page.getByRole("article", { name: "lab" })).toContainText("2 slots · 1 model");
  await expectAccessible(page);
  expect(await drover.run("hosts")).toMatch(/lab +ollama +http\S+ +2 +far:7b/);

  await button(page, /^New chat \(/).click();
  await button(page, /^Model:/).click();
  await page.getByRole("menuitemradio", { name: "lab/far:7b" }).click();
  await lab.queue(saying("Hello from the lab."));
  await send(page, "hello");
  await expect(transcript(page)).toContainText("Hello from the lab.");

  await lab.close();
  await button(page, "Settings").click();
  await expect(page.getByRole("article", { name: "lab" })).toContainText("The host lab is not answering");
  await button(page, "Remove lab").click();
  await button(page.getByRole("dialog"), "Remove").click();
  await expect(page.getByRole("article", { name: "lab" })).toBeHidden();
  expect(home.read("settings.yaml")).not.toContain("lab");
});

test("the timeline shows who waits for whom, and keeps earlier messages", async ({ page, ollama }) => {
  await ollama.queue(saying("One.", { hold: "first" }), saying("Two."), saying("Hello."));
  await send(page, "Ask summarizer to say one. Ask explorer to say two.");
  await page.getByRole("tab", { name: "Timeline" }).click();
  const timeline = page.getByRole("region", { name: "Timeline" });
  await expect(timeline).toContainText(/Queued behind (summarizer|explorer)/);
  await expectAccessible(page);

  await ollama.release("first");
  await expect(timeline).not.toContainText("Queued behind");
  await expect(timeline).toContainText(/Queued \d/);
  await send(page, "hello");
  await expect(timeline).toContainText("2 of 2");
  await button(timeline, "Earlier message").click();
  await button(timeline, "explorer").click();
  await expect(page.getByRole("article", { name: "explorer pane" })).toBeVisible();
});

test("a key that is pasted with a new host is saved with it, or the form stays open", async ({
  page,
  home,
  ollama,
}) => {
  const keys: unknown[] = [];
  await page.route("**/api/secrets/LAB_KEY", (route) => {
    if (route.request().method() === "GET") return route.fulfill({ json: { source: "unset" } });
    keys.push(route.request().postDataJSON());
    return route.fulfill(keys.length === 1 ? { status: 400, json: { detail: "It is locked." } } : { status: 204 });
  });
  await button(page, "Models").click();
  await button(page, "Add a host").click();
  await page.getByLabel("Provider").click();
  await page.getByRole("option", { name: "vLLM" }).click();
  await page.getByLabel("Address").fill(ollama.url);
  await page.getByLabel("Key variable").fill("LAB_KEY");
  await page.getByLabel("LAB_KEY").fill("not-a-real-key");
  await button(page, "Save").click();
  await expect(page.getByRole("alert")).toHaveText("It is locked.");
  await button(page, "Save").click();
  await expect(page.getByRole("article", { name: "vllm" })).toBeVisible();
  expect(keys).toEqual([{ value: "not-a-real-key" }, { value: "not-a-real-key" }]);
  expect(home.read("settings.yaml")).not.toContain("not-a-real-key");
});
