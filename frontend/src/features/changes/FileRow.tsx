import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import { useState } from "react";
import type { FileChange, RunChanges } from "@/api";
import { Diff, LineCounts } from "@/transcript/Diff";
import { revealHidden } from "@/transcript/revealHidden";
import { type Scope, useChanges } from "./useChanges";

const kinds = { created: "new", deleted: "deleted", edited: "" };

type FileProps = { chatId: string; scope: Scope; state: RunChanges["state"]; file: FileChange };

export function FileRow({ opens, ...props }: FileProps & { opens: boolean }) {
  const { file, state } = props;
  const [wish, setWish] = useState<boolean>();
  const open = wish ?? opens;
  const path = <FilePath path={file.path} className={clsx("mr-auto", file.undone && "text-muted line-through")} />;
  if (state === "discarded") return <div className="flex px-3 py-1.5">{path}</div>;
  return (
    <div>
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setWish(!open)}
        className="flex w-full items-center gap-2 py-1.5 pr-3 pl-2.5 text-left -outline-offset-2 hover:bg-fill/50"
      >
        <ChevronRight className={clsx("text-muted", open && "rotate-90")} />
        {path}
        <span className="shrink-0 text-xs text-muted">
          {file.undone && state !== "undone" ? "undone" : kinds[file.kind]}
        </span>
        {file.added + file.removed > 0 && <LineCounts added={file.added} removed={file.removed} />}
      </button>
      {file.note && !file.undone && <p className="pr-3 pb-1.5 pl-8 text-xs text-accent">{file.note}</p>}
      {open && <FileDiff {...props} />}
    </div>
  );
}

export function FilePath({ path, className }: { path: string; className?: string }) {
  return <span className={clsx("min-w-0 font-mono text-xs wrap-anywhere", className)}>{revealHidden(path)}</span>;
}

function FileDiff({ chatId, scope, state, file }: FileProps) {
  const { data, error } = useChanges(chatId, scope, file.path);
  const diff = data?.[0]?.runs.find((run) => run.state === state)?.files[0]?.diff;
  const absence =
    "There is no diff to show: the file is empty, binary, secret or very large, or only its mode changed.";
  return (
    <div className="border-t py-1">
      {diff ? (
        <Diff diff={diff} />
      ) : (
        <p className="px-3 py-0.5 text-xs text-muted">{error ?? (data ? absence : "Loading the diff…")}</p>
      )}
    </div>
  );
}
