import type { ReactNode } from "react";
import { openFile } from "./FileViewer";
import { type FileRef, splitFileRefs } from "./fileRefs";

export function FileLink({ file, children }: { file: FileRef; children: ReactNode }) {
  return (
    <button
      type="button"
      onClick={() => openFile(file)}
      className="text-left underline decoration-muted/60 decoration-dotted underline-offset-3 select-text hover:text-accent"
    >
      {children}
    </button>
  );
}

/** Plain text in which each `path:line` opens the file. */
export function LinkedText({ text }: { text: string }) {
  return splitFileRefs(text).map((span, position) =>
    span.file ? (
      <FileLink key={position} file={span.file}>
        {span.text}
      </FileLink>
    ) : (
      span.text
    ),
  );
}
