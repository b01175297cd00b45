import { TriangleAlert } from "lucide-react";
import { type ComponentProps, useRef } from "react";
import { CodeEditor, type CodeEditorHandle } from "@/ui/CodeEditor";
import { atLine } from "./entries";

type SourceProps = Pick<ComponentProps<typeof CodeEditor>, "label" | "language" | "readOnly" | "value" | "onChange"> & {
  flaws: { line: number; reason: string }[];
};

/** A file's text, with each flaw marked on its line. */
export function Source({ flaws, ...text }: SourceProps) {
  const editor = useRef<CodeEditorHandle>(null);
  return (
    <>
      <CodeEditor
        ref={editor}
        numbered
        {...text}
        flawedLines={flaws.map(({ line }) => line)}
        className="min-h-0 flex-1"
      />
      <div role="alert" className="max-h-1/3 shrink-0 overflow-y-auto border-t p-1.5 empty:hidden">
        {flaws
          .toSorted((a, b) => a.line - b.line)
          .map(({ line, reason }) => (
            <button
              key={`${line}:${reason}`}
              type="button"
              onClick={() => editor.current?.goToLine(line)}
              className="flex w-full gap-2 rounded-md px-2.5 py-1 text-left wrap-anywhere hover:bg-fill/60"
            >
              <TriangleAlert className="mt-0.75 text-bad" />
              {atLine({ line, reason })}
            </button>
          ))}
      </div>
    </>
  );
}
