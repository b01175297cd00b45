export type Searchable = { title: string; keywords?: string };

/** Letter case, accents and full-width forms make no difference. */
function fold(text: string): string {
  return text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();
}

const startsWord = (text: string, at: number) => at === 0 || !/[\p{L}\p{N}]/u.test(text[at - 1] ?? "");

/** The ways in which a typed word can fit a text, best first. */
const fit = { textStart: 8, wordStart: 6, inside: 3, abbreviation: 2, none: 0 };

function fitOf(word: string, text: string): number {
  if (text.startsWith(word)) return fit.textStart;
  let at = text.indexOf(word);
  if (at < 0) return abbreviates(word, text) ? fit.abbreviation : fit.none;
  while (at >= 0 && !startsWord(text, at)) at = text.indexOf(word, at + 1);
  return at < 0 ? fit.inside : fit.wordStart;
}

/** Whether the word's letters come in order, each at the start of a word or further on in the word of the one before. */
function abbreviates(word: string, text: string): boolean {
  /** Where the letters so far can end. Keeping them all makes the search exact without going back. */
  let ends = [-1];
  for (const letter of word.split("")) {
    const next = [];
    for (let at = text.indexOf(letter, (ends[0] ?? 0) + 1); at >= 0; at = text.indexOf(letter, at + 1)) {
      const before = ends.findLast((end) => end < at) ?? -1;
      if (startsWord(text, at) || (before >= 0 && !text.slice(before, at).includes(" "))) next.push(at);
    }
    if (next.length === 0) return false;
    ends = next;
  }
  return true;
}

export type Ranked<Item> = { item: Item; score: number };

/** Prepares items once for many searches. A search gives those that fit every word, best first and else in order. */
export function ranker<Item extends Searchable>(items: Item[]): (query: string) => Ranked<Item>[] {
  let folded: { item: Item; title: string; keywords: string }[] | undefined;
  return (query) => {
    const words = fold(query).match(/\S+/g);
    if (!words) return items.map((item) => ({ item, score: 0 }));
    folded ??= items.map((item) => ({ item, title: fold(item.title), keywords: fold(item.keywords ?? "") }));
    const found = [];
    for (const { item, title, keywords } of folded) {
      let score = title === words.join(" ") ? 1 : 0;
      const fitsAll = words.every((word) => {
        const best = fitOf(word, title) || (fitOf(word, keywords) >= fit.wordStart ? fit.inside : fit.none);
        score += best;
        return best > fit.none;
      });
      if (fitsAll) found.push({ item, score });
    }
    return found.sort((a, b) => b.score - a.score);
  };
}
