import { renderToStaticMarkup } from "react-dom/server";
import { describe, expect, it } from "vitest";
import { TooltipProvider } from "@/ui";
import { Markdown } from "./Markdown";

const render = (text: string, streaming = false) =>
  renderToStaticMarkup(
    <TooltipProvider>
      <Markdown text={text} streaming={streaming} />
    </TooltipProvider>,
  );

describe("Markdown", () => {
  it("shows raw HTML as text", () => {
    const html = render('<script>alert(1)</script>\n\nA List<String> and <img src="x" onerror="alert(1)">');
    expect(html).not.toMatch(/<script|<img|<string/i);
    expect(html).toContain("&lt;script&gt;alert(1)");
    expect(html).toContain("List&lt;String&gt;");
  });

  it("turns an image into a link", () => {
    const html = render("![chart](https://example.com/a.png)");
    expect(html).not.toContain("<img");
    expect(html).toMatch(/<a href="https:\/\/example.com\/a.png"[^>]*>Image: chart<\/a>/);
  });

  it.each(["javascript:alert(1)", "data:text/html,x", "file:///etc/hosts", "/api/chats"])(
    "makes no link to %s",
    (target) => {
      const html = render(`[click](${target})`);
      expect(html).toContain("click");
      expect(html).not.toContain("href");
    },
  );

  it("links file:line in text and inline code, but not in a code block", () => {
    const html = render("a.go:1 and `b.go:2`\n\n```\nc.go:3\n```");
    expect([...html.matchAll(/<button[^>]*>([\w.:]+)</g)].map((match) => match[1])).toEqual(["a.go:1", "b.go:2"]);
  });

  it.each([
    ["a &amp; b &#35; `&amp;` \\*", "a &amp; b # <code>&amp;amp;</code> *"],
    ["about ~5 or ~6~ and ~~not~~", "about ~5 or ~6~ and <del>not</del>"],
    ["- [x] done", '<li class="task-list-item">☑ done</li>'],
    ["3. third", '<ol dir="auto" start="3"><li>third</li></ol>'],
    ["| a |\n|--:|\n| b |", '<td style="text-align:right">b</td>'],
    ["See [it][1].\n\n[1]: https://example.com/?a=1&amp;b", 'href="https://example.com/?a=1&amp;b"'],
    ["So[^1].\n\n[^1]: Source", 'So[^1].</p><p dir="auto">[^1]: Source</p>'],
  ])("draws %j", (text, html) => expect(render(text)).toContain(html));

  it("closes unfinished syntax only while the text streams", () => {
    expect(render("a **bol", true)).toContain("<strong>bol</strong>");
    expect(render("rm **/build")).toContain("rm **/build");
  });
});
