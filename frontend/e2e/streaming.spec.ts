import type { Locator } from "@playwright/test";
import { button, composer, expect, saying, send, test, transcript, turnEnded } from "./harness";

const paragraphs = (count: number) => Array.from({ length: count }, (_, n) => `Point ${n}.`).join("\n\n");
const scrollTop = (box: Locator) => box.evaluate((element) => element.scrollTop);

test("each scrolling area follows the stream only while its reader is at the bottom", async ({ page, ollama }) => {
  await ollama.queue(saying(`${paragraphs(250)}\n\nFinis`, { delayMs: 15, holdEnd: "end" }));
  await send(page, "@explorer list it all");
  const steps = page.getByRole("region", { name: "Steps of explorer" });
  await expect.poll(() => scrollTop(steps)).toBeGreaterThan(100);

  await steps.press("Home");
  await expect(transcript(page).getByText("Point 249.")).toBeInViewport();
  expect(await scrollTop(steps)).toBe(0);

  await transcript(page).hover();
  await page.mouse.wheel(0, -1e6);
  await expect.poll(() => scrollTop(transcript(page))).toBe(0);
  await ollama.release("end");
  await turnEnded(page);
  expect([await scrollTop(transcript(page)), await scrollTop(steps)]).toEqual([0, 0]);

  await button(page, "Jump to the latest").first().click();
  await expect(transcript(page).getByText("Finis")).toBeInViewport();
});

test("streaming code into a long chat touches only its tail", async ({ page, ollama }) => {
  const turns = 52;
  await ollama.queue(
    ...Array.from({ length: turns }, (_, n) => saying(`Answer ${n}.\n\n\`\`\`go\nreturn ${n}\n\`\`\``)),
  );
  for (let turn = 0; turn < turns; turn++) {
    await composer(page).fill(`Question ${turn}`);
    await page.keyboard.press("Enter");
    await expect(transcript(page)).toContainText(`Answer ${turn}.`);
  }
  await expect(transcript(page)).not.toContainText("Answer 0.");
  await page.reload();
  await expect(transcript(page)).not.toContainText("Answer 30.");
  await button(page, "Show earlier messages").click();
  await expect(transcript(page)).toContainText("Answer 30.");

  await page.getByRole("textbox", { name: "Search chats" }).fill('"Answer 1."');
  await page.getByRole("navigation", { name: "Chat history" }).getByText("Answer 1.").click();
  await expect(transcript(page).getByText("Question 1", { exact: true })).toBeInViewport();
  await expect(transcript(page)).not.toContainText("Answer 25.");
  await button(page, "Show later messages").click();
  await expect(transcript(page)).toContainText("Answer 25.");
  await page.reload();

  await ollama.queue(saying(`\`\`\`go\n${"total += 1\n".repeat(200)}done()\n\`\`\``, { hold: "start", delayMs: 2 }));
  await send(page, "Write it out");
  const changesAbove = await transcript(page)
    .getByText("Write it out")
    .evaluateHandle((question) => {
      const changed: string[] = [];
      new MutationObserver((records) => {
        for (const { target } of records) {
          if (question.compareDocumentPosition(target) === Node.DOCUMENT_POSITION_PRECEDING)
            changed.push(target.nodeName);
        }
      }).observe(question.closest("[role=region]") ?? question, {
        subtree: true,
        childList: true,
        characterData: true,
      });
      return changed;
    });
  await ollama.release("start");
  await turnEnded(page);
  await expect(transcript(page)).toContainText("done()");
  expect(await changesAbove.jsonValue()).toEqual([]);
});

test("a burst of chunks arrives whole and in order, in far fewer updates", async ({ page, ollama }) => {
  const words = Array.from({ length: 1000 }, (_, n) => `w${n}`).join(" ");
  let updates = 0;
  page.on("request", (request) => request.url().includes("/api/feed") && updates++);
  await ollama.queue(saying(words));
  await send(page, "Count");
  await turnEnded(page);
  await expect(transcript(page).locator(".prose")).toHaveText(words);
  expect(updates).toBeLessThan(200);
});

test("a link opens outside the window, and a model's HTML and images stay inert", async ({ page, ollama, drover }) => {
  const target = `${new URL(drover.url).origin}/icon.svg?from=model`;
  const fetched: string[] = [];
  page.on("request", (request) => fetched.push(request.url()));
  await ollama.queue(saying(`[the docs](${target}) ![pixel](${target}) <img src="${target}"> <b>bold</b>`));
  await send(page, "Link me");
  await turnEnded(page);
  await expect(transcript(page)).toContainText("<b>bold</b>");
  expect(fetched).not.toContain(target);

  const opening = page.context().waitForEvent("page");
  await page.getByRole("link", { name: "the docs" }).click();
  await expect(await opening).toHaveURL(target);
  await expect(composer(page)).toBeVisible();
});
