import type { Token } from "marked";
import { describe, expect, it } from "vitest";
import { blocksOf, streamReader } from "./markdownBlocks";

const text = [
  "Title\n=====",
  "Some **bold** and `code`.",
  "1. one\n\n2. two\n\n   more of two\n\n3. three",
  "```go\na := 1\n\n\nb := `*`\n```",
  "| a | b |\n|---|---|\n| 1 | 2 |",
  "> quoted\nlazily",
  "    indented\n\n    code",
  "- a\n  - b\n- c",
  "The end.",
].join("\n\n");

const content = (blocks: Token[]) => blocks.filter((block) => block.type !== "space");

describe("streamReader", () => {
  it.each(["\n", "\r\n"])(
    "reads a text piece by piece as it would read it at once, with lines that end in %j",
    (end) => {
      const whole = text.replaceAll("\n", end);
      const read = streamReader();
      for (let length = 0; length <= whole.length; length++) {
        expect(read(whole.slice(0, length))).toEqual(streamReader()(whole.slice(0, length)));
      }
      expect(content(read(whole))).toEqual(content(blocksOf(text)));
    },
  );

  it("does not read settled blocks again", () => {
    const read = streamReader();
    expect(read(text)[0]).toBe(read(`${text} More.`)[0]);
  });

  it("starts over when the text is another", () => {
    const read = streamReader();
    read(text);
    expect(read("Anew")).toMatchObject([{ type: "paragraph", text: "Anew" }]);
  });
});
