import clsx from "clsx";
import type { Element, ElementContent, Root } from "hast";
import type { ReactNode } from "react";
import { type Components, defaultComponents, type ExtraProps, Streamdown } from "streamdown/core";
import { isWebLink } from "@/api/desktop";
import { CodeBlock } from "./CodeBlock";
import { FileLink } from "./FileLink";
import { parseFileLink, splitFileRefs } from "./fileRefs";
import "./prose.css";

/** Wraps each `path:line` outside links and code blocks in a link. */
function linkFileRefs(parent: Root | Element) {
  parent.children = parent.children.flatMap((node): typeof parent.children => {
    if (node.type === "element" && node.tagName !== "a" && node.tagName !== "pre") linkFileRefs(node);
    if (node.type !== "text") return [node];
    return splitFileRefs(node.value).map(({ text, file }): ElementContent => {
      const label = { type: "text", value: text } as const;
      if (!file) return label;
      return { type: "element", tagName: "a", properties: { href: `${file.path}:${file.line}` }, children: [label] };
    });
  });
}

function Link({ href = "", children }: ExtraProps & { href?: string; children?: ReactNode }) {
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

function Fence({ node }: { node?: Element }) {
  const code = node?.children[0];
  if (code?.type !== "element") return null;
  const text = code.children.map((child) => (child.type === "text" ? child.value : "")).join("");
  const language = /language-([\w+#-]+)/.exec(String(code.properties.className))?.[1];
  return <CodeBlock code={text.replace(/\n$/, "")} language={language} />;
}

// Plain elements, styled by prose.css, stand in for the library's own.
const components: Components = {
  ...Object.fromEntries(Object.keys(defaultComponents).map((tag) => [tag, tag as "p"])),
  a: Link,
  pre: Fence,
  // Loading an image would tell its host what the model put in the address.
  img: ({ src, alt }) => <Link href={src}>Image: {alt || src}</Link>,
  input: ({ checked }) => <span>{checked ? "☑" : "☐"}</span>,
};

const rehypePlugins = [() => linkFileRefs];
const repairs = { linkMode: "text-only", htmlTags: false, katex: false } as const;

/** A model's text. Raw HTML is shown as text, and while it streams only the last block is parsed again. */
export function Markdown({ text, streaming = false }: { text: string; streaming?: boolean }) {
  return (
    <Streamdown
      className={clsx("prose", streaming && "streaming")}
      components={components}
      rehypePlugins={rehypePlugins}
      parseIncompleteMarkdown={streaming}
      remend={repairs}
    >
      {text}
    </Streamdown>
  );
}
