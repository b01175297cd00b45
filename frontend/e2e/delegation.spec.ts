import type { Page } from "@playwright/test";
import {
  button,
  calling,
  composer,
  delegating,
  expect,
  expectAccessible,
  saying,
  send,
  test,
  transcript,
  turnEnded,
} from "./harness";

const pane = (page: Page, agent: string) => page.getByRole("article", { name: `${agent} pane` });
const card = (page: Page, agent: string) => page.getByRole("article", { name: `${agent} task` });
const dock = (page: Page) => page.getByRole("region", { name: "Approval" });

const fixComparison = calling("edit", {
  path: "auth/jwt.py",
  old: "signature == expected",
  new: "hmac.compare_digest(signature, expected)",
});

test("a subagent works live in its pane, and its report lands in the chat once", async ({ page, ollama }) => {
  await ollama.queue(
    delegating("explorer", "Find the check"),
    calling("read", { path: "auth/jwt.py" }, { hold: "first step" }),
    saying("The check is at auth/jwt.py:7 and leaks timing.", { holdEnd: "report" }),
  );
  await send(page, "Go");
  await expect(pane(page, "explorer")).toContainText("Ollama · scripted:latest");
  await ollama.release("first step");
  await expect(button(pane(page, "explorer"), /Read auth\/jwt.py 9 lines/)).toBeVisible();
  await expect(pane(page, "explorer")).toContainText(/Writing.*0:\d\d/);
  await expect(card(page, "explorer")).toContainText("The check is at");
  await expectAccessible(page);

  await ollama.release("report");
  await turnEnded(page);
  await expect(card(page, "explorer")).toContainText(/Read 1 file.*changed nothing/);
  await expect(transcript(page).getByText("leaks timing")).toHaveCount(1);
  await expect(pane(page, "explorer")).toContainText("Done");
  await expect(button(pane(page, "explorer"), /Read auth\/jwt.py/)).toBeVisible();
});

test("a subagent can be told something and stopped, and older panes fold", async ({ page, ollama }) => {
  await ollama.queue(
    saying("It is short."),
    calling("ls", {}, { hold: "step" }),
    saying("Looking at", { holdEnd: "never" }),
  );
  await send(page, "@summarizer sum it up");
  await turnEnded(page);
  await send(page, "@explorer look around");
  await page.getByLabel("Tell explorer something").fill("Skip the tests");
  await page.keyboard.press("Enter");
  await expect(page.getByLabel("Tell explorer something")).toHaveValue("");
  await ollama.release("step");
  await expect(card(page, "explorer")).toContainText("Looking");
  expect((await ollama.requests()).at(-1)).toContain("Skip the tests");

  await button(page, "Stop explorer").click();
  await expect(card(page, "explorer")).toContainText("Stopped");
  await expect(pane(page, "summarizer")).not.toContainText("Report");
  await button(card(page, "summarizer"), /^summarizer/).click();
  await button(pane(page, "summarizer"), "Report").click();
  await expect(pane(page, "summarizer")).toContainText("It is short.");
});

test("an edit waits in the dock with its diff, takes no keystroke, and is allowed from the keyboard", async ({
  page,
  ollama,
  workspace,
}) => {
  await ollama.queue({ ...fixComparison, hold: "edit" }, saying("Fixed."));
  await send(page, "@implementer fix auth/jwt.py");
  await page.keyboard.type("also ");
  await ollama.release("edit");
  await expect(dock(page)).toContainText("implementer wants to edit auth/jwt.py");
  await expect(dock(page)).toContainText("+1 −1");
  await expect(dock(page)).toContainText("hmac.compare_digest");
  await page.keyboard.type("y a test");
  await expect(composer(page)).toHaveValue("also y a test");
  expect(workspace.read("auth/jwt.py")).not.toContain("compare_digest");
  await expectAccessible(page);

  await page.keyboard.press("ControlOrMeta+j");
  await page.keyboard.press("Enter");
  await turnEnded(page);
  expect(workspace.read("auth/jwt.py")).toContain("compare_digest");
  await expect(composer(page)).toBeFocused();
});

test("a denial's reason reaches the model, and a grant for the chat covers later edits", async ({
  page,
  ollama,
  workspace,
}) => {
  const write = (path: string) => calling("write", { path, content: "new\n" });
  await ollama.queue(fixComparison, write("a.txt"), write("b.txt"), saying("Done."));
  await send(page, "@implementer fix auth/jwt.py");
  await button(dock(page), /^Deny/).click();
  await page.keyboard.type("Add notes instead");
  await page.keyboard.press("Enter");
  await expect(dock(page)).toContainText("a.txt");
  expect((await ollama.requests()).at(-1)).toContain("Add notes instead");
  await button(dock(page), /in this chat$/).click();
  await turnEnded(page);
  expect(workspace.read("b.txt")).toBe("new\n");
  expect(workspace.read("auth/jwt.py")).not.toContain("compare_digest");
  await expect(pane(page, "implementer").getByRole("img", { name: "denied" })).toBeVisible();
});

test("the dock counts the requests of two subagents, and a double click allows only the one shown", async ({
  page,
  ollama,
}) => {
  const calls = ["implementer", "general-purpose"].flatMap((agent) => delegating(agent, "Write a note").calls ?? []);
  const write = (path: string) => calling("write", { path, content: "note\n" });
  await ollama.queue({ calls }, write("a.txt"), write("b.txt"), saying("Wrote it."));
  await send(page, "Write two notes");
  await expect(dock(page)).toContainText("1 of 2");
  await button(dock(page), "Allow").dblclick({ delay: 150 });
  await expect(transcript(page)).toContainText("Wrote it.");
  await expect(dock(page)).toContainText("b.txt");
});

test("in the smallest window a long diff leaves the buttons in reach, and Activity opens over the chat", async ({
  page,
  ollama,
}) => {
  await page.setViewportSize({ width: 900, height: 600 });
  await ollama.queue(calling("write", { path: `${"deep/".repeat(30)}notes.txt`, content: "line\n".repeat(400) }));
  await send(page, "@implementer write notes");
  await expect(button(dock(page), "Allow")).toBeInViewport({ ratio: 1 });
  await expect(button(page, "Stop")).toBeInViewport({ ratio: 1 });
  await expect(pane(page, "implementer")).toBeHidden();

  await page.keyboard.press("ControlOrMeta+\\");
  await expect(pane(page, "implementer")).toBeInViewport();
  await page.keyboard.press("Escape");
  await expect(pane(page, "implementer")).toBeHidden();
  await expect(dock(page)).toBeVisible();
});

test("a report that cites what its run never saw carries a warning", async ({ page, ollama }) => {
  await ollama.queue(calling("read", { path: "README.md" }), saying("It is set in `billing/rates.py:12`."));
  await send(page, "@explorer Where is the rate set?");
  const card = page.getByRole("article", { name: "explorer task" });
  await expect(card.getByRole("status").filter({ hasText: "It cites billing/rates.py" })).toBeVisible();
  await expectAccessible(page);
});
