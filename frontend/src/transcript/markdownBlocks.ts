import { Marked, type Token } from "marked";
import remend from "remend";

// HTML is text like any other, and so is a footnote, which would pass for a link's definition. False leaves a rule as it is.
const markdown = new Marked({
  tokenizer: {
    html: () => undefined,
    tag: () => undefined,
    def: (rest) => (rest.startsWith("[^") ? undefined : false),
  },
});

const repairs = {
  linkMode: "text-only",
  htmlTags: false,
  katex: false,
  singleTilde: false,
  comparisonOperators: false,
} as const;

export const blocksOf = (text: string): Token[] => markdown.lexer(text);

const isContent = (block: Token) => block.type !== "space";

/** Returns a function like `blocksOf` for a text that grows. It reads only the end again, and closes its open syntax. */
export function streamReader(): (text: string) => Token[] {
  let settled = { text: "", blocks: [] as Token[] };
  return (written) => {
    const text = written.replaceAll("\r\n", "\n");
    if (!text.startsWith(settled.text)) settled = { text: "", blocks: [] };
    const rest = blocksOf(text.slice(settled.text.length));
    const last = rest.findLastIndex(isContent);
    const blocks = [...settled.blocks, ...rest.slice(0, Math.max(last, 0)), ...repaired(rest[last])];

    // The last block may yet become part of the one before it, as a list's next item does.
    const done = rest.slice(0, Math.max(rest.slice(0, last).findLastIndex(isContent), 0));
    const doneText = done.map((block) => block.raw).join("");
    if (doneText && text.startsWith(doneText, settled.text.length)) {
      settled = { text: settled.text + doneText, blocks: [...settled.blocks, ...done] };
    }
    return blocks;
  };
}

function repaired(block?: Token): Token[] {
  if (!block) return [];
  const closed = block.type === "code" ? block.raw : remend(block.raw, repairs);
  return closed === block.raw || closed === block.raw.trimEnd() ? [block] : blocksOf(closed);
}
