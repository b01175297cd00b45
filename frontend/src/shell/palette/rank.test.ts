import { expect, test } from "vitest";
import { ranker } from "./rank";

const find = (query: string, ...titles: string[]) =>
  ranker(titles.map((title) => ({ title })))(query).map(({ item }) => item.title);

test("the whole title beats its start, a word's start, the inside of a word and an abbreviation", () => {
  const best = ["Chat", "Chats", "New chat", "Groupchat", "Change the title"];
  expect(find("chat", ...best.toReversed())).toEqual(best);
});

test.each([
  ["nic", "New incognito chat"],
  ["stngs", "Settings"],
  ["coderev", "code-reviewer"],
  ["chat new", "New chat"],
  ["RESUME", "Résumé"],
  ["ｑｗｅｎ", "qwen3:8b"],
  ["請求", "今月の請求書"],
  ["الفاتورة", "راجع الفاتورة"],
  ["c++ (", "Port to C++ (draft)"],
  ["ab", "apple, then ripe abacus"],
])("%s finds %s", (query, title) => expect(find(query, title)).toEqual([title]));

test.each([
  ["ewt", "New chat"],
  ["new job", "New chat"],
  ["が", "か"],
])("%s does not find %s", (query, title) => expect(find(query, title)).toEqual([]));

test("equal matches, and all items without a query, keep their order", () => {
  expect(find("fix", "Fix b", "Fix a")).toEqual(["Fix b", "Fix a"]);
  expect(find(" ", "b", "a")).toEqual(["b", "a"]);
});

test("a keyword counts only from its start", () => {
  const search = ranker([{ title: "Tools", keywords: "mcp servers" }]);
  expect([search("serv").length, search("erv").length]).toEqual([1, 0]);
});
