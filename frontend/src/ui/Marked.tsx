/** A text in which the words of a search stand out. */
export function Marked({ text, query }: { text: string; query: string }) {
  const words = query.match(/[\p{L}\p{N}_]+/gu)?.sort((a, b) => b.length - a.length);
  if (!words) return text;
  const pieces = [];
  let end = 0;
  for (const { 0: word, index } of text.matchAll(new RegExp(words.join("|"), "giu"))) {
    pieces.push(
      text.slice(end, index),
      <mark key={index} className="bg-transparent font-semibold text-ink">
        {word}
      </mark>,
    );
    end = index + word.length;
  }
  return [...pieces, text.slice(end)];
}
