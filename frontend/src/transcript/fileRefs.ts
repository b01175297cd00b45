export type FileRef = { path: string; line?: number };

/** A run of text, which names a line of a file if `file` is set. */
export type Span = { text: string; file?: FileRef };

// The look-behind keeps a match from starting inside a word or an address, which also keeps the search linear.
const candidates =
  /(?<![\p{L}\p{N}_./\\@~+:-])@?((?:[A-Za-z]:)?[\p{L}\p{N}_./\\~+-]+(?:(?<=\/)[[(][\w.-]+[\])][\p{L}\p{N}_./~+-]+){0,4}):(\d+)\b(?:[-–:]\d+\b)?/gu;
const fileName = /(\.[A-Za-z][\w+-]*|[A-Z][a-z]+file|[/\\]\p{L}[\w-]*)$/u;
const hostName = /^[\w.-]+\.(com|org|net|io|dev|ai|co|local|internal)$/;

/** Splits text at each `path:line`. Times, ratios and `host:port` are left alone. */
export function splitFileRefs(text: string): Span[] {
  const spans: Span[] = [];
  let end = 0;
  for (const { 0: match, 1: path = "", 2: line, index } of text.matchAll(candidates)) {
    if (!fileName.test(path) || hostName.test(path)) continue;
    spans.push({ text: text.slice(end, index) }, { text: match, file: { path, line: Number(line) } });
    end = index + match.length;
  }
  spans.push({ text: text.slice(end) });
  return spans.filter((span) => span.text);
}

/** Reads a link's target as a file: `a.go`, `a.go:12` or `a.go#L12`. Anything with a scheme is not one. */
export function parseFileLink(href: string): FileRef | undefined {
  const [, path, line] = /^((?:[A-Za-z]:)?[^:#?]+)(?:(?::|#L)(\d+)[-L:\d]*)?$/.exec(href) ?? [];
  if (!path || path.startsWith("//") || !fileName.test(path)) return undefined;
  return { path: path.replaceAll("%20", " "), line: line ? Number(line) : undefined };
}
