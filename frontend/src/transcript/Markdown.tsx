import clsx from "clsx";
import type { MarkedToken, Token, Tokens } from "marked";
import { decodeString } from "micromark-util-decode-string";
import { createElement, Fragment, memo, type ReactNode, useRef, useState } from "react";
import { isWebLink } from "@/api/desktop";
import { CodeBlock } from "./CodeBlock";
import { FileLink, LinkedText } from "./FileLink";
import { parseFileLink } from "./fileRefs";
import { blocksOf, streamReader } from "./markdownBlocks";
import { useUnhurried } from "./useUnhurried";
import "./prose.css";

type Source = { text: string; streaming?: boolean };

/** A model's text, as plain elements that prose.css styles. Raw HTML is shown as text. */
export function Markdown({ text, streaming = false }: Source) {
  const element = useRef<HTMLDivElement>(null);
  return (
    <div ref={element} className={clsx("prose", streaming && "streaming")}>
      <Blocks text={useUnhurried(text, streaming, element)} streaming={streaming} />
    </div>
  );
}

const Blocks = memo(function Blocks({ text, streaming }: Source) {
  const [readStream] = useState(streamReader);
  const blocks = streaming ? readStream(text) : blocksOf(text);
  const resolved = !streaming && blocks.some((block) => block.type === "def");
  return blocks.map((block, position) => <Block key={position} block={block} resolved={resolved} />);
});

/** Drawn again only when its source changes, or when the links that the text defines further down are `resolved`. */
const Block = memo(
  ({ block }: { block: Token; resolved: boolean }) => draw(block as MarkedToken, false),
  (before, after) => before.block.raw === after.block.raw && before.resolved === after.resolved,
);

function drawAll(tokens: Token[], inLink = false): ReactNode {
  return tokens.map((token, position) => <Fragment key={position}>{draw(token as MarkedToken, inLink)}</Fragment>);
}

function draw(token: MarkedToken, inLink: boolean): ReactNode {
  const linked = (text: string) => (inLink ? text : <LinkedText text={text} />);
  switch (token.type) {
    case "text":
      return token.tokens ? drawAll(token.tokens, inLink) : linked(decodeString(token.raw));
    case "escape":
    case "html":
      return token.text;
    case "paragraph":
      return <p dir="auto">{drawAll(token.tokens)}</p>;
    case "heading":
      return createElement(`h${token.depth}`, { dir: "auto" }, drawAll(token.tokens));
    case "blockquote":
    case "strong":
    case "em":
      return createElement(token.type, null, drawAll(token.tokens, inLink));
    case "del":
      // One tilde more often means "about" or a home folder.
      if (!token.raw.startsWith("~~")) return <>~{drawAll(token.tokens, inLink)}~</>;
      return <del>{drawAll(token.tokens, inLink)}</del>;
    case "br":
    case "hr":
      return createElement(token.type);
    case "codespan":
      return <code>{linked(token.text)}</code>;
    case "code":
      return <CodeBlock code={token.text} language={/^[\w+#-]+/.exec(token.lang ?? "")?.[0]} />;
    case "list":
      return token.ordered ? (
        <ol dir="auto" start={Number(token.start)}>
          {drawAll(token.items)}
        </ol>
      ) : (
        <ul dir="auto">{drawAll(token.items)}</ul>
      );
    case "list_item":
      return <li className={token.task ? "task-list-item" : undefined}>{drawAll(token.tokens)}</li>;
    case "checkbox":
      return token.checked ? "☑ " : "☐ ";
    case "table":
      return <Table table={token} />;
    case "link":
      if (token.autolink) return <Link href={token.href}>{token.text}</Link>;
      return <Link href={decodeString(token.href)}>{drawAll(token.tokens, true)}</Link>;
    case "image": {
      // Loading an image would tell its host what the model put in the address.
      const label = `Image: ${token.text || token.href}`;
      return inLink ? label : <Link href={decodeString(token.href)}>{label}</Link>;
    }
    case "def":
    case "space":
      return null;
  }
}

function Link({ href, children }: { href: string; children: ReactNode }) {
  if (isWebLink(href)) {
    return (
      <a href={href} title={href}>
        {children}
      </a>
    );
  }
  const file = parseFileLink(href);
  return file ? <FileLink file={file}>{children}</FileLink> : children;
}

function Table({ table: { header, rows } }: { table: Tokens.Table }) {
  const cellsOf = (row: Tokens.TableCell[]) =>
    row.map(({ header, align, tokens }, key) =>
      createElement(header ? "th" : "td", { key, style: align && { textAlign: align } }, drawAll(tokens)),
    );
  return (
    <table>
      <thead>
        <tr>{cellsOf(header)}</tr>
      </thead>
      <tbody>
        {rows.map((row, position) => (
          <tr key={position}>{cellsOf(row)}</tr>
        ))}
      </tbody>
    </table>
  );
}
