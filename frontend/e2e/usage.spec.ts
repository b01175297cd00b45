import { button, calling, expect, expectAccessible, saying, send, test, turnEnded } from "./harness";

test("a chat's usage and its calls are listed, and can be exported", async ({ page, ollama }) => {
  await ollama.queue(calling("write", { path: "a.txt", content: "x" }), saying("Written."));
  await send(page, "@implementer go");
  await button(page, "Allow").click();
  await turnEnded(page);

  await button(page, "Usage").click();

  await expect(page.getByRole("table", { name: "By agent" }).getByRole("row").last()).toContainText("implementer2");
  await expect(page.getByRole("region", { name: "Calls and decisions" })).toContainText("you allowed it once");
  await expectAccessible(page);
  const download = page.waitForEvent("download");
  await button(page, "Export as JSON Lines").click();
  expect((await download).suggestedFilename()).toMatch(/^audit-.*\.jsonl$/);
});
