import { TriangleAlert } from "lucide-react";
import { useRef } from "react";
import { CodeEditor, type CodeEditorHandle } from "@/ui/CodeEditor";
import { useForm } from "./form";

/** The file's text, with each flaw marked on its line. */
export function Source({ text, onChange }: { text: string; onChange: (text: string) => void }) {
  const { review, readOnly } = useForm();
  const editor = useRef<CodeEditorHandle>(null);
  return (
    <>
      <CodeEditor
        ref={editor}
        label="Source"
        language="frontmatter"
        numbered
        readOnly={readOnly}
        value={text}
        onChange={onChange}
        flawedLines={review.flaws.map(({ line }) => line)}
        className="min-h-0 flex-1"
      />
      <div role="alert" className="max-h-1/3 shrink-0 overflow-y-auto border-t p-1.5 empty:hidden">
        {review.flaws.map(({ line, reason }) => (
          <button
            key={`${line}:${reason}`}
            type="button"
            onClick={() => editor.current?.goToLine(line)}
            className="flex w-full gap-2 rounded-md px-2.5 py-1 text-left wrap-anywhere hover:bg-fill/60"
          >
            <TriangleAlert className="mt-0.75 text-bad" />
            {line > 0 ? `Line ${line}: ${reason}` : reason}
          </button>
        ))}
      </div>
    </>
  );
}
