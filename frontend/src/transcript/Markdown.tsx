import { create } from "zustand";

export type MarkdownProps = { text: string; streaming?: boolean };

const useRenderer = create<Partial<typeof import("./RenderedMarkdown")>>(() => ({}));

// The parser is a third of the program, so it loads beside the first paint and not before it.
import("./RenderedMarkdown").then((loaded) => useRenderer.setState({ ...loaded }));

export function Markdown(props: MarkdownProps) {
  const { RenderedMarkdown } = useRenderer();
  return RenderedMarkdown ? <RenderedMarkdown {...props} /> : <p className="whitespace-pre-wrap">{props.text}</p>;
}
