import { yaml, yamlFrontmatter } from "@codemirror/lang-yaml";
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

/** Prose in which Jinja's tags stand out. */
const template = StreamLanguage.define({
  token(stream) {
    if (stream.match(/^\{(\{.*?\}|%.*?%)\}/)) return "keyword";
    if (stream.match(/^\{#.*?#\}/)) return "comment";
    stream.next();
    stream.eatWhile(/[^{]/);
    return null;
  },
});

export const languages = {
  text: [],
  template,
  yaml: yaml(),
  frontmatter: yamlFrontmatter({ content: template }),
} satisfies Record<string, Extension>;

export type CodeLanguage = keyof typeof languages;

const ownDirection = Decoration.line({ attributes: { dir: "auto" } });

export const appearance = [
  EditorView.perLineTextDirection.of(true),
  EditorView.decorations.compute(["doc"], ({ doc }) =>
    Decoration.set(Array.from({ length: doc.lines }, (_, at) => ownDirection.range(doc.line(at + 1).from))),
  ),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.keyword, color: "var(--color-accent)" },
      { tag: [tags.comment, tags.meta], color: "var(--color-muted)" },
      { tag: tags.propertyName, color: "var(--color-blue)" },
      { tag: tags.string, color: "var(--color-teal)" },
    ]),
  ),
  EditorView.theme({
    "&": { flex: "1 1 auto", minHeight: 0, fontSize: "12px" },
    "&.cm-focused, .cm-content:focus-visible": { outline: "none" },
    ".cm-scroller": {
      flex: "1 1 auto",
      fontFamily: "var(--font-mono)",
      fontVariantLigatures: "none",
      lineHeight: "19px",
    },
    ".cm-content": { padding: "7px 0", caretColor: "var(--color-ink)" },
    ".cm-line": { padding: "0 10px" },
    ".cm-placeholder": { color: "var(--color-muted)" },
    ".cm-gutters": { border: "none", background: "none", color: "var(--color-muted)", paddingLeft: "10px" },
    ".cm-flawed": { background: "color-mix(in srgb, var(--color-bad) 10%, transparent)" },
  }),
];

const flawedLine = Decoration.line({ class: "cm-flawed" });

export function markLines(lines: number[]): Extension {
  return EditorView.decorations.compute(["doc"], ({ doc }) =>
    Decoration.set(
      lines.filter((line) => line >= 1 && line <= doc.lines).map((line) => flawedLine.range(doc.line(line).from)),
      true,
    ),
  );
}
