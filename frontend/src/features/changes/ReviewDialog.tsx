import clsx from "clsx";
import { useState } from "react";
import { api, type Choice, call, type FileOutcome, type Outcome, useListing } from "@/api";
import { Button, Dialog, ErrorState, LoadingState, toast, toastError, useAction } from "@/ui";
import { FilePath } from "./FileRow";
import { UncoveredCalls } from "./UncoveredCalls";
import { countFiles, type Scope } from "./useChanges";

const wordings = {
  Undo: {
    done: "Undid the changes to",
    intro: "The ticked files go back to how they were. No other file is touched.",
    actions: { write: "restore", create: "bring back", delete: "delete", none: "already as it was" },
  },
  Apply: {
    done: "Applied the changes to",
    intro: "The ticked files are merged into your folder. The others stay in the worktree.",
    actions: { write: "update", create: "create", delete: "delete", none: "already the same" },
  },
};

type Common = { chatId: string; what: string; onClose: () => void };

export function UndoDialog({ chatId, scope, ...rest }: Common & { scope: Scope }) {
  const params = { path: { chat: chatId } };
  const perform = (choice: Choice) =>
    call(api.POST("/api/chats/{chat}/changes/undo", { params, body: { ...scope, ...choice } }));
  return <ReviewDialog verb="Undo" perform={perform} {...rest} />;
}

export function ApplyDialog({ chatId, run, ...rest }: Common & { run: string }) {
  const params = { path: { chat: chatId, run } };
  const perform = (body: Choice) => call(api.POST("/api/chats/{chat}/runs/{run}/worktree/apply", { params, body }));
  return <ReviewDialog verb="Apply" perform={perform} {...rest} />;
}

type ReviewProps = Omit<Common, "chatId"> & {
  verb: keyof typeof wordings;
  perform: (choice: Choice) => Promise<Outcome>;
};

/** Shows what would happen to each file, and what is refused, before anything is written. */
function ReviewDialog({ verb, what, perform, onClose }: ReviewProps) {
  const { done, intro, actions } = wordings[verb];
  const { data: preview, error, reload } = useListing(() => perform({ preview: true }));
  const [ticks, setTicks] = useState(new Map<string, boolean>());
  const isTicked = ({ path, verdict }: FileOutcome) =>
    verdict !== "refused" && (ticks.get(path) ?? verdict === "ready");
  const files = preview?.files.filter(isTicked).map((file) => file.path) ?? [];
  const [confirm, busy] = useAction(async () => {
    const outcome = await perform({ files });
    const failed = outcome.files.filter((file) => files.includes(file.path) && file.verdict !== "done");
    if (failed.length === 0) toast(`${done} ${countFiles(files.length)}.`);
    else toastError(failed.map((file) => `${file.path} was left alone. ${file.reason}`).join(" "));
    onClose();
  });

  return (
    <Dialog
      title={`${verb} ${what}?`}
      onClose={onClose}
      footer={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button variant="primary" busy={busy} disabled={files.length === 0} onClick={confirm}>
            {verb} {countFiles(files.length)}
          </Button>
        </>
      }
    >
      {error && <ErrorState title="The files could not be checked" message={error} onRetry={reload} />}
      {!error && !preview && <LoadingState label="Checking the files…" />}
      {preview && (
        <div className="flex flex-col gap-3">
          <p className="text-muted">{intro}</p>
          <ul className="divide-y rounded-lg border bg-card">
            {preview.files.toSorted(byNeedOfAttention).map((file) => (
              <li key={file.path}>
                <label className="grid grid-cols-[auto_minmax(0,1fr)_auto] items-center gap-x-2.5 px-3 py-1.5">
                  <input
                    type="checkbox"
                    className="accent-accent"
                    checked={isTicked(file)}
                    disabled={file.verdict === "refused"}
                    onChange={({ target }) => setTicks(new Map(ticks).set(file.path, target.checked))}
                  />
                  <FilePath path={file.path} />
                  <span className="text-xs text-muted">{isTicked(file) ? actions[file.action] : "left alone"}</span>
                  {file.reason && (
                    <span
                      className={clsx(
                        "col-span-2 col-start-2 text-xs",
                        file.verdict === "refused" ? "text-bad" : "text-accent",
                      )}
                    >
                      {file.reason}
                    </span>
                  )}
                </label>
              </li>
            ))}
          </ul>
          <UncoveredCalls calls={preview.uncovered} />
          <p className="text-xs text-muted">What a command did to files that git ignores is not included.</p>
        </div>
      )}
    </Dialog>
  );
}

function byNeedOfAttention(a: FileOutcome, b: FileOutcome) {
  return Number(a.verdict === "ready") - Number(b.verdict === "ready");
}
