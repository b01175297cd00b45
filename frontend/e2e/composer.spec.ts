import { button, composer, expect, expectAccessible, saying, send, test, transcript, turnEnded } from "./harness";

test("@ completes agents and files", async ({ page }) => {
  await composer(page).pressSequentially("@expl");
  await expect(page.getByRole("option", { name: /^explorer/ })).toBeVisible();
  await page.keyboard.press("Enter");
  await page.keyboard.type("explain @jw");
  await expect(page.getByRole("option", { name: "auth/jwt.py" })).toBeVisible();
  await expectAccessible(page);
  await page.keyboard.press("Tab");
  await expect(composer(page)).toHaveValue("@explorer explain @auth/jwt.py ");
});

test.describe("with two models", () => {
  test.use({
    ollamaOptions: {
      models: [
        { name: "alpha:latest", tools: true },
        { name: "beta:latest", tools: true },
      ],
    },
  });

  test("/model, /new and /agents work from the keyboard and are not sent", async ({ page, ollama }) => {
    await expect(button(page, /^Model: \w+:latest/)).toBeVisible();
    await composer(page).fill("/model gamma");
    await page.keyboard.press("Enter");
    await expect(page.getByRole("alert")).toContainText("No installed model is called gamma");
    await composer(page).fill("/mo");
    await page.keyboard.press("Enter");
    await expect(page.getByRole("menu")).toBeVisible();
    await page.keyboard.type("b");
    await expect(page.getByRole("menuitemradio", { name: /beta/ })).toBeFocused();
    await page.keyboard.press("Enter");
    await expect(composer(page)).toBeFocused();

    await ollama.queue(saying("Hello."));
    await send(page, "Hi");
    await turnEnded(page);
    await composer(page).fill("/new");
    await page.keyboard.press("Enter");
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("New chat");
    await composer(page).fill("/agents");
    await page.keyboard.press("Enter");
    await expect(button(page, "Agents")).toHaveAttribute("aria-current", "page");
    expect((await ollama.requests()).map((body) => JSON.parse(body).model)).toEqual(["beta:latest"]);
  });
});

test("each chat keeps its draft, and Up recalls earlier messages without overwriting one", async ({ page, ollama }) => {
  await ollama.queue(saying("A."), saying("B."));
  await send(page, "Older");
  await send(page, "Newer");
  await expect(transcript(page)).toContainText("B.");
  for (const [key, text] of [
    ["ArrowUp", "Newer"],
    ["ArrowUp", "Older"],
    ["ArrowDown", "Newer"],
    ["ArrowDown", ""],
  ] as const) {
    await page.keyboard.press(key);
    await expect(composer(page)).toHaveValue(text);
  }

  await composer(page).fill("half a thought");
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("ControlOrMeta+Shift+O");
  await expect(composer(page)).toHaveValue("");
  await page.reload();
  await button(page, "Older").click();
  await expect(composer(page)).toHaveValue("half a thought");
  await page.reload();
  await expect(composer(page)).toBeFocused();
  await page.keyboard.type(" more");
  await transcript(page).focus();
  await page.keyboard.type("!");
  await expect(composer(page)).toHaveValue("half a thought more!");
});

test("the Enter that confirms an input method's text does not send, and the next one does", async ({
  page,
  ollama,
}) => {
  await ollama.queue(saying("はい"));
  await composer(page).fill("こんにちは");
  // WebKit's order: the composition ends, and then its Enter arrives.
  await composer(page).evaluate((box) => {
    box.dispatchEvent(new CompositionEvent("compositionend", { bubbles: true }));
    box.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", keyCode: 229, bubbles: true, cancelable: true }));
  });
  await expect(composer(page)).toHaveValue("こんにちは");
  await composer(page).dispatchEvent("keydown", { key: "Enter", keyCode: 229 });
  await expect(transcript(page)).toContainText("はい");
});

test("a file that is not text is refused by name", async ({ page }) => {
  const buffer = Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0]);
  await page
    .locator("input[type=file]")
    .setInputFiles({ name: "shot.bin", mimeType: "application/octet-stream", buffer });
  await expect(page.getByText("shot.bin is not a text file.").first()).toBeVisible();
  await expect(page.getByRole("list", { name: "Attachments" })).toBeHidden();
});

test("/compact puts a summary in place of the earlier messages", async ({ page, ollama }) => {
  await composer(page).fill("/compact");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText("nothing to compact yet");

  await ollama.queue(saying("A long reply."), saying("They said hello."), saying("Still here."));
  await send(page, "Hello");
  await turnEnded(page);
  await composer(page).fill("/comp");
  await page.keyboard.press("Enter");
  await expect(transcript(page)).toContainText("They said hello.");
  await send(page, "And now?");
  await expect(transcript(page)).toContainText("Still here.");
  const latest = (await ollama.requests()).at(-1);
  expect(latest).toContain("They said hello.");
  expect(latest).not.toContain("A long reply.");
});
