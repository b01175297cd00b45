import { button, calling, expect, expectAccessible, saying, send, test, transcript, turnEnded } from "./harness";

test("a job asks for approval on every page, and its report reaches the chat once", async ({ page, ollama }) => {
  await button(page, "Jobs").click();
  await expect(page.getByText("No jobs yet")).toBeVisible();
  await button(page, "Chats").click();
  await ollama.queue(
    calling("edit", { path: "README.md", old: "Billing", new: "Invoicing" }, { hold: "edit" }),
    saying("The heading now says Invoicing."),
    saying("The job changed the heading."),
  );
  await send(page, "@implementer rename the heading of README.md, in the background");
  await turnEnded(page);

  await button(page, /^Jobs/).click();
  await expect(page.getByRole("region", { name: "Running" })).toContainText("implementer");
  await ollama.release("edit");
  const notice = page.getByRole("status").filter({ hasText: "implementer wants to edit README.md" });
  await expect(notice).toBeVisible();
  await expectAccessible(page);

  await button(notice, "Review").click();
  await button(page, "Allow").click();
  await expect(transcript(page)).toContainText("The job changed the heading.");
  await expect(transcript(page).getByText("now says Invoicing")).toHaveCount(1);
});

test("a subagent is moved to the background, cancelled, resumed and followed up", async ({ page, ollama }) => {
  await ollama.queue(saying("Never.", { hold: "for ever" }), saying("Hello."), saying("Briefed."), saying("Bonjour."));
  await send(page, "@summarizer greet me");
  await button(page, "Move summarizer to the background").click();
  await turnEnded(page);

  await button(page, /^Jobs/).click();
  await button(page, "Cancel").click();
  await button(page, "Resume").click();
  await button(page, /summarizer greet me Done/).click();
  await expect(page.getByRole("region", { name: "Ended" })).toContainText("Hello.");

  await button(page, "Open its chat").click();
  await expect(transcript(page)).toContainText("Briefed.");
  await page.getByRole("textbox", { name: "Follow up with summarizer" }).fill("In French");
  await page.keyboard.press("Enter");
  await expect(transcript(page)).toContainText("Bonjour.");
});
