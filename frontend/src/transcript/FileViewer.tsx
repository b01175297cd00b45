import { create } from "zustand";
import { api, call, useListing } from "@/api";
import { Dialog, ErrorState, LoadingState, Scrollable } from "@/ui";
import { Highlighted } from "./CodeBlock";
import type { FileRef } from "./fileRefs";

const useViewer = create<{ file?: FileRef }>(() => ({}));

export function openFile(file: FileRef | undefined) {
  useViewer.setState({ file });
}

/** Shows the file that `openFile` last named, as it is on disk now. */
export function FileViewer({ workspace }: { workspace: string }) {
  const { file } = useViewer();
  return file && <FileDialog workspace={workspace} {...file} />;
}

function FileDialog({ workspace, path, line }: FileRef & { workspace: string }) {
  const { data, error, reload } = useListing(() =>
    call(api.GET("/api/file", { params: { query: { workspace, path } } })),
  );
  const title = <span className="font-mono">{[data?.path ?? path, line].filter(Boolean).join(":")}</span>;
  return (
    <Dialog large title={title} onClose={() => openFile(undefined)}>
      {error && <ErrorState title="The file cannot be shown" message={error} onRetry={reload} />}
      {!error && (data ? <Source {...data} line={line} /> : <LoadingState label="Opening the file…" />)}
    </Dialog>
  );
}

function centre(element: HTMLElement | null) {
  element?.scrollIntoView({ block: "center" });
}

function focus(element: HTMLElement | null) {
  element?.focus();
}

function Source({ path, text, line }: FileRef & { text: string }) {
  const code = text.replace(/\n$/, "");
  const numbers = code.split("\n").map((_, index) => index + 1);
  return (
    <>
      {line !== undefined && line > numbers.length && (
        <p role="status" className="border-b px-4 py-2 text-accent">
          There is no line {line}. The file ends at line {numbers.length}.
        </p>
      )}
      <Scrollable ref={focus} className="min-h-0 flex-1 py-2 outline-none [tab-size:4]">
        <div className="relative flex w-max min-w-full">
          {line !== undefined && numbers.includes(line) && (
            <mark ref={centre} className="absolute inset-x-0 h-lh bg-accent/12" style={{ top: `${line - 1}lh` }} />
          )}
          <pre className="relative px-4 text-right text-muted select-none">{numbers.join("\n")}</pre>
          <pre className="relative pr-4">
            <Highlighted code={code} language={path.split(/[./\\]/).at(-1)} />
          </pre>
        </div>
      </Scrollable>
    </>
  );
}
