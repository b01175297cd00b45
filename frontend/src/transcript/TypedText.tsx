import { LinkedText } from "./FileLink";

/** The user's or the engine's text stays as typed, except that backticks mark code. */
export function TypedText({ text }: { text: string }) {
  return text.split(/(?<!`)`([^`\n]+)`(?!`)/).map((part, position) => {
    const Tag = position % 2 ? "code" : "span";
    return (
      <Tag key={position} className={Tag === "code" ? "inline-code" : undefined}>
        <LinkedText text={part} />
      </Tag>
    );
  });
}
