import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { button, composer, expect, expectAccessible, saying, send, test, transcript, turnEnded } from "./harness";

const picture = readFileSync(join(import.meta.dirname, "../../build/appicon.png"));

const png = (name: string, buffer = picture) => ({ name, mimeType: "image/png", buffer });
const attach = (page: Page, ...files: ReturnType<typeof png>[]) =>
  page.locator("input[type=file]").setInputFiles(files);
const attached = (page: Page) => page.getByRole("list", { name: "Attachments" }).getByRole("img");

function imagesSent(body = "{}"): string[] {
  const { messages } = JSON.parse(body) as { messages: { images?: string[] }[] };
  return messages.flatMap(({ images }) => images ?? []);
}

test.describe("with a model that sees", () => {
  test.use({ ollamaOptions: { models: [{ name: "eye:latest", tools: true, vision: true }] } });

  test("images are attached, pasted, removed, sent and kept by a retry", async ({ page, ollama }) => {
    await attach(page, png("first.png"), png("second.png"));
    await expect(attached(page)).toHaveCount(2);
    await composer(page).evaluate(
      (box, bytes) => {
        const clipboardData = new DataTransfer();
        clipboardData.items.add(new File([new Uint8Array(bytes)], "pasted.png", { type: "image/png" }));
        box.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
      },
      [...picture],
    );
    await expect(attached(page).last()).toHaveAccessibleName("pasted.png");
    await button(page, "Remove second.png").click();
    await expect(page.getByText("cannot see images")).toBeHidden();
    await expectAccessible(page);

    await ollama.queue(saying("Two icons."), saying("Still two."));
    await send(page, "What are these?");
    await turnEnded(page);
    await expect(attached(page)).toHaveCount(0);
    await button(page, "Retry").click();
    await expect(transcript(page)).toContainText("Still two.");
    const both = [picture.toString("base64"), picture.toString("base64")];
    expect((await ollama.requests()).map((body) => imagesSent(body))).toEqual([both, both]);

    await page.reload();
    await button(transcript(page), "Image 2").click();
    const enlarged = page.getByRole("dialog").getByRole("img");
    await expect.poll(() => enlarged.evaluate((image: HTMLImageElement) => image.naturalWidth)).toBeGreaterThan(0);
  });

  test("a withdrawn message brings its images back", async ({ page, ollama }) => {
    await ollama.queue(saying("Busy.", { hold: "for ever" }));
    await send(page, "First");
    await attach(page, png("shot.png"));
    await expect(attached(page)).toHaveCount(1);
    await send(page, "Second");
    await expect(attached(page)).toHaveCount(0);
    await button(page, "Withdraw to the composer").click();
    await expect(attached(page)).toHaveAccessibleName("shot.png");
  });
});

test("a model that cannot see is named before and after sending", async ({ page, ollama }) => {
  await attach(page, png("shot.png"));
  await expect(page.getByRole("group", { name: "Composer" })).toContainText("scripted:latest cannot see images");
  await expectAccessible(page);
  await send(page, "What is this?");
  await expect(page.getByRole("alert")).toContainText("cannot see images");
  expect(await ollama.requests()).toEqual([]);

  await ollama.queue(saying("I see nothing."));
  await button(page, "Send without images").click();
  await expect(transcript(page)).toContainText("I see nothing.");
  await expect(transcript(page).getByRole("img", { name: "Image 1" })).toBeHidden();
});

test("images that cannot be sent are refused, and the rest are kept", async ({ page }) => {
  await attach(page, png("broken.png", Buffer.from("not a picture")), png("huge.png", Buffer.alloc(11 << 20)));
  await expect(page.getByText("broken.png is damaged").first()).toBeVisible();
  await expect(page.getByText("huge.png is larger than 10 MiB").first()).toBeVisible();
  await attach(page, ...Array.from({ length: 9 }, (_, n) => png(`${n}.png`)));
  await expect(page.getByText("A message can carry 8 images").first()).toBeVisible();
  await expect(attached(page)).toHaveCount(8);
});
