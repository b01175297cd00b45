import {
  button,
  calling,
  composer,
  expect,
  expectAccessible,
  saying,
  send,
  test,
  transcript,
  turnEnded,
} from "./harness";

test("a first message creates a chat that streams, persists and can be renamed and deleted", async ({
  page,
  ollama,
  drover,
}) => {
  await expect(page.getByRole("heading", { name: /billing-api/ })).toBeVisible();
  expect(page.url()).not.toContain("token");
  expect(JSON.parse(await drover.run("chats", "list", "--json"))).toEqual([]);
  await expectAccessible(page);

  await ollama.queue(saying("It issues **invoices** for customers.", { holdEnd: "end" }));
  await send(page, "What is this?");
  await expect(transcript(page).locator("strong")).toHaveText("invoices");
  await page.reload();
  await expect(transcript(page).locator("strong")).toHaveText("invoices");
  await expect(page.getByRole("img", { name: "Working" })).toBeVisible();
  await ollama.release("end");
  await turnEnded(page);
  await expect(transcript(page).getByText("for customers")).toHaveCount(1);
  await expect(page.getByText(/of 16k/)).toBeVisible();
  await expectAccessible(page);

  await button(page, "Chat menu").click();
  await page.getByRole("menuitem", { name: "Rename" }).click();
  await page.getByLabel("Chat title").fill("About <b>billing</b>");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("About <b>billing</b>");

  await button(page, "About <b>billing</b>").dblclick();
  await page.keyboard.type("Abandoned");
  await page.keyboard.press("Escape");
  await page.keyboard.type("an unsent secret");
  await expect(composer(page)).toHaveValue("an unsent secret");
  await page.reload();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("About <b>billing</b>");

  await button(page, "Chat menu").click();
  await page.getByRole("menuitem", { name: "Delete" }).click();
  await button(page.getByRole("dialog"), "Delete").click();
  await expect(page.getByText("No chats in this folder yet.")).toBeVisible();
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain("unsent secret");
});

test("code is highlighted and copyable, and file:line opens the file there", async ({ page, context, ollama }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await ollama.queue(saying("See `auth/jwt.py:7` and gone.py:1.\n\n```python\nreturn True\n```"));
  await send(page, "Where?");
  await turnEnded(page);
  await expect(page.locator(".hljs-keyword")).toHaveText("return");
  await button(page, "Copy code").click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe("return True");

  await button(page, "auth/jwt.py:7").click();
  const viewer = page.getByRole("dialog", { name: "auth/jwt.py:7" });
  const marked = await viewer.locator("mark").boundingBox();
  const keyword = await viewer.getByText("if", { exact: true }).boundingBox();
  expect(keyword?.y).toBeCloseTo(marked?.y ?? 0, -1);
  await expectAccessible(page);
  await page.keyboard.press("Escape");

  await button(page, "gone.py:1").click();
  await expect(page.getByRole("dialog")).toContainText("There is no file gone.py");
});

test.describe("with a thinking model", () => {
  test.use({ ollamaOptions: { models: [{ name: "thinker:latest", tools: true, thinking: true }] } });

  test("thinking is folded, a call opens to its result, and each step shows its exact request", async ({
    page,
    ollama,
  }) => {
    await ollama.queue(
      calling("read", { path: "README.md" }, { thinking: "The readme will say." }),
      saying("Billing."),
    );
    await send(page, "Describe it");
    await turnEnded(page);
    await expect(page.getByText("The readme will say.")).toBeHidden();
    await button(page, "Thinking").click();
    await expect(page.getByText("The readme will say.")).toBeVisible();
    await button(page, /Read README.md/).click();
    await expect(transcript(page)).toContainText("Issues invoices.");
    await expectAccessible(page);

    await button(page, "Show the exact request").last().click();
    await expect(page.getByRole("dialog")).toContainText("Issues invoices.");
    await button(page, "Raw body").click();
    const sent = (await ollama.requests()).at(-1);
    expect((await page.getByRole("dialog").locator("pre").textContent())?.trim()).toBe(sent?.trim());
  });
});

test("messages typed during a turn are queued and can be withdrawn", async ({ page, ollama }) => {
  await ollama.queue(saying("First answer.", { hold: "first" }), saying("Second answer."));
  await send(page, "One");
  await send(page, "Two");
  await send(page, "Three");
  await button(page, "Withdraw to the composer").last().click();
  await expect(composer(page)).toHaveValue("Three");
  await ollama.release("first");
  await expect(transcript(page)).toContainText("Second answer.");
  await turnEnded(page);
  expect((await ollama.requests()).join()).not.toContain("Three");
});

test("Escape closes a menu first, and then stops the turn", async ({ page, ollama }) => {
  await ollama.queue(saying("A long answer", { holdEnd: "never" }));
  await send(page, "Go on");
  await expect(transcript(page)).toContainText("A long");
  await button(page, /^Mode:/).click();
  await page.keyboard.press("Escape");
  await expect(composer(page)).toBeFocused();
  await expect(button(page, "Stop")).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(transcript(page)).toContainText("Stopped");
});

test("editing a message replaces its turn and offers to undo that turn's edits", async ({
  page,
  ollama,
  workspace,
}) => {
  await button(page, /^Mode:/).click();
  await page.getByRole("menuitemradio", { name: /Auto/ }).click();
  await ollama.queue(
    calling("read", { path: "README.md" }),
    calling("write", { path: "README.md", content: "Rewritten\n" }),
    saying("Rewrote it."),
    saying("Left alone."),
  );
  await send(page, "Rewrite README.md yourself");
  await turnEnded(page);
  expect(workspace.read("README.md")).toBe("Rewritten\n");

  await button(page, "Edit and resend").click();
  await page.getByLabel("Edit your message").fill("Do nothing");
  await page.keyboard.press("Enter");
  await expect(transcript(page)).not.toContainText("Rewrote it.");
  await button(page, "Undo the edits").click();
  await expect(transcript(page)).toContainText("Left alone.");
  await expect(button(page, "Undo the edits")).toBeHidden();
  expect(workspace.read("README.md")).toContain("Issues invoices.");
});

test.describe("with a second, remote model", () => {
  test.use({
    ollamaOptions: {
      models: [
        { name: "local:latest", tools: true },
        { name: "big:cloud", tools: true, cloud: true },
      ],
    },
  });

  test("the model picked for a new chat is not shown for a stored one", async ({ page, ollama }) => {
    await ollama.queue(saying("Hello."));
    await send(page, "Hi");
    await expect(transcript(page)).toContainText("Hello.");
    await button(page, /^New chat \(/).click();
    await button(page, "Model: local:latest").click();
    await page.getByRole("menuitemradio", { name: /big:cloud/ }).click();
    await button(page, "Hi").click();
    await expect(button(page, "Model: local:latest")).toBeVisible();
  });

  test("retrying with another model keeps the attachment, and a remote model is labelled", async ({ page, ollama }) => {
    await ollama.queue(saying("Weak answer."), saying("Strong answer."));
    const buffer = Buffer.from("\ufeffpanic in Zürich", "utf16le");
    await page.locator("input[type=file]").setInputFiles({ name: "crash.log", mimeType: "text/plain", buffer });
    await expect(page.getByRole("list", { name: "Attachments" })).toContainText("crash.log");
    await send(page, "Why?");
    await button(page, "Retry with another model").click();
    await page.getByRole("menuitemradio", { name: /big:cloud Remote/ }).click();
    await expect(transcript(page)).toContainText("Strong answer.");
    await expect(transcript(page)).not.toContainText("Weak answer.");
    await expect(page.getByRole("group", { name: "Composer" })).toContainText("Remote");
    const retried = (await ollama.requests()).at(-1) ?? "";
    expect(JSON.parse(retried).model).toBe("big:cloud");
    expect(retried).toContain("panic in Zürich");
  });
});

test("an incognito chat leaves nothing in the browser's storage", async ({ page, ollama }) => {
  const storage = () => page.evaluate(() => JSON.stringify([localStorage, sessionStorage]));
  await ollama.queue(saying("Noted."));
  await expect(composer(page)).toBeVisible();
  await button(page, "New incognito chat").click();
  const before = await storage();
  await composer(page).fill("private question");
  expect(await storage()).toBe(before);
  await send(page, "private question");
  await turnEnded(page);
  await composer(page).fill("private draft");
  await expect(page.getByRole("main")).toContainText("Incognito");
  expect(await storage()).toBe(before);
});

test("another folder can be browsed to, and has its own chats", async ({ page, ollama, userHome }) => {
  userHome.write("shop/main.go", "package main\n");
  await ollama.queue(saying("Hi."));
  await send(page, "About billing");
  await button(page, "Workspace: billing-api").click();
  await page.getByRole("menuitem", { name: "Open a folder…" }).click();
  await button(page, /^Up to/).click();
  await button(page, "shop").click();
  await expectAccessible(page);
  await button(page, "Open shop").click();
  await expect(page.getByText("No chats in this folder yet.")).toBeVisible();
  await button(page, "Workspace: shop").click();
  await page.getByRole("menuitemradio", { name: /billing-api/ }).click();
  await button(page, "About billing").click();
  await expect(transcript(page)).toContainText("Hi.");
});
