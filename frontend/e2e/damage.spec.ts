import { button, expect, expectAccessible, saying, send, test, transcript } from "./harness";

test("a damaged store is reported until it is dismissed, and chats go on", async ({ page, home, ollama, drover }) => {
  await drover.run("quit");
  home.write("chats.db", "not a store");
  await page.reload();
  const notice = page.getByRole("alert").filter({ hasText: "The damaged file is kept in" });
  await expect(notice).toContainText(home.path);
  await expectAccessible(page);

  await ollama.queue(saying("Hello."));
  await send(page, "Hi");
  await expect(transcript(page)).toContainText("Hello.");
  await button(notice, "Dismiss").click();
  await expect(notice).toBeHidden();
});
