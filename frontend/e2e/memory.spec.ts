import { readFileSync } from "node:fs";
import { button, expect, expectAccessible, saying, send, test, transcript, turnEnded } from "./harness";

test("memories are added, found, read and deleted", async ({ page, workspace, drover, ollama }) => {
  await button(page, "Memory").click();
  await expect(page.getByText("This project remembers nothing yet")).toBeVisible();
  await button(page, "Add").click();
  await page.getByRole("textbox", { name: "Fact" }).fill("We deploy on Fridays, <b>never</b> on Mondays.");
  await button(page, "Remember").click();

  workspace.write("docs/runbook.md", "# Runbook\n\nA failed deployment is rolled back with `make rollback`.\n");
  await ollama.queue(saying("It is indexed."));
  await drover.run("run", "Index docs/");
  const rows = page.getByRole("list", { name: "Memories" }).getByRole("listitem");
  await expect(rows).toHaveText([/docs\/runbook\.md/, /<b>never<\/b>/]);

  const search = page.getByRole("textbox", { name: "Search this project's memory" });
  await search.fill("rolling");
  await expect(rows).toHaveText([/is rolled back/]);
  await expectAccessible(page);
  await button(rows, /runbook/).click();
  await expect(page.getByRole("dialog")).toContainText("make rollback");
  await page.keyboard.press("Escape");

  await button(rows, "Delete this memory").click();
  await button(page, "Delete").click();
  await expect(page.getByText("No memory matches")).toBeVisible();
  await search.press("Escape");
  await button(page, "Delete all").click();
  await button(page.getByRole("dialog"), "Delete all").click();
  await expect(page.getByText("This project remembers nothing yet")).toBeVisible();
});

test("a chat is found by its answer, and exported", async ({ page, ollama }) => {
  await ollama.queue(saying('{"agent":"none"}'), saying("Invoices go out on the first of each month."));
  await send(page, "When do we bill?");
  await turnEnded(page);
  await button(page, /^New chat \(/).click();

  const history = page.getByRole("navigation", { name: "Chat history" });
  await page.keyboard.press("ControlOrMeta+Shift+F");
  await page.keyboard.type("INVOICE month");
  await expect(history.getByRole("status")).toHaveText("1 chat matches");
  await expectAccessible(page);
  await button(history, /Invoices go out/).click();
  await expect(transcript(page)).toContainText("first of each month");

  await history.getByRole("textbox").press("Escape");
  await button(history, "Chat menu").click();
  const downloading = page.waitForEvent("download");
  await page.getByRole("menuitem", { name: "Export as Markdown" }).click();
  const download = await downloading;
  expect(download.suggestedFilename()).toBe("when-do-we-bill.md");
  expect(readFileSync(await download.path(), "utf8")).toContain("## Drover\n\nInvoices go out");
});
