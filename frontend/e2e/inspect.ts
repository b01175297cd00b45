import { join } from "node:path";
import { AxeBuilder } from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";

/** Texts that tend to break a layout. */
export const awkward = {
  long: "reconcile-the-quarterly-invoices-against-the-ledger-and-the-bank",
  japanese: "請求書の合計金額が元帳と一致しない原因を調べて、修正案をまとめてください。",
  arabic: "لماذا لا يتطابق مجموع الفاتورة مع دفتر الحسابات في الملف README.md منذ الشهر الماضي؟",
};

const themes = ["dark", "light"] as const;
const sizes = [
  { width: 1440, height: 860 },
  { width: 900, height: 600 },
];

/** Checks what is on screen with axe, in the light and the dark theme. Only the colours differ between them. */
export async function expectAccessible(page: Page) {
  for (const colorScheme of themes) {
    await page.emulateMedia({ colorScheme });
    const axe = new AxeBuilder({ page }).setLegacyMode();
    if (colorScheme === "dark") axe.withRules("color-contrast");
    else axe.withTags(["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"]);
    const { violations } = await axe.analyze();
    expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${colorScheme} ${id}: ${html}`))).toEqual([]);
  }
}

/** The boxes whose content is too wide for them. Code, tables, fields and what is marked `data-wide` may scroll. */
function findOverflow(): string[] {
  const mayScroll = "pre, table, input, textarea, .cm-editor, [data-wide]";
  const overflows = (box: Element) => {
    if (box.clientWidth <= 1 || box.scrollWidth <= box.clientWidth + 1 || box.closest(mayScroll)) return false;
    const { overflowX, textOverflow } = getComputedStyle(box);
    if (overflowX === "visible") return [...box.childNodes].some((node) => node instanceof Text);
    return textOverflow !== "ellipsis" && !box.querySelector(":scope > pre, :scope > table, :scope > * > pre");
  };
  return [...document.querySelectorAll("body, body *")].filter(overflows).map((box) => box.outerHTML.slice(0, 240));
}

/**
 * Checks that what is on screen fits the largest and the smallest window, and passes axe. If $SHOTS names a folder, it
 * saves a picture there for each size and theme.
 */
export async function inspect(page: Page, name: string) {
  const before = page.viewportSize();
  await expectAccessible(page);
  for (const size of sizes) {
    await page.setViewportSize(size);
    if (process.env.SHOTS) {
      for (const colorScheme of themes) {
        await page.emulateMedia({ colorScheme });
        const path = join(process.env.SHOTS, `${name}-${colorScheme}-${size.width}.png`);
        await page.screenshot({ path, animations: "disabled" });
      }
    }
    const message = `${name} fits ${size.width} pixels`;
    await expect
      .configure({ soft: true })
      .poll(() => page.evaluate(findOverflow), { message, timeout: 2000 })
      .toEqual([]);
  }
  if (before) await page.setViewportSize(before);
}

const endingIn = (path: string) => (url: URL) => url.pathname.endsWith(path);

/** Makes the API's routes that end in `path` fail, until `page.unrouteAll()`. */
export function fail(
  page: Page,
  path: string,
  detail = "The store cannot be read: the disk gave an input/output error.",
) {
  return page.route(endingIn(path), (route) => route.fulfill({ status: 500, json: { detail } }));
}

/** Leaves the API's routes that end in `path` unanswered. */
export function stall(page: Page, path: string) {
  return page.route(endingIn(path), () => {});
}
