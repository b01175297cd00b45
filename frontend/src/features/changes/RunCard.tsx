import { GitBranch, Undo2 } from "lucide-react";
import { useState } from "react";
import { api, call, type RunChanges } from "@/api";
import { AgentDot, Badge, Button, Confirm, CopyButton } from "@/ui";
import { usePanel } from "../activity/panel";
import { FileRow } from "./FileRow";
import { ApplyDialog, UndoDialog } from "./ReviewDialog";
import { UncoveredCalls } from "./UncoveredCalls";
import { countFiles } from "./useChanges";

/** A few small diffs are shown at once. More wait for a click, and a very long list for another. */
const openUpTo = { files: 4, lines: 80 };
const listedAtFirst = 30;

const badges = { changed: "", undone: "Undone", waiting: "Not applied", applied: "Applied", discarded: "Discarded" };

export const canUndo = ({ state, files }: RunChanges) =>
  (state === "changed" || state === "applied") && files.length > 0;

function takeFocus(card: HTMLElement | null) {
  if (!card) return;
  card.focus();
  usePanel.setState({ sought: undefined });
}

type RunCardProps = { chatId: string; turn?: string; run: RunChanges; latest: boolean };

export function RunCard({ chatId, turn, run, latest }: RunCardProps) {
  const [asking, setAsking] = useState<"undo" | "apply" | "discard">();
  const [listed, setListed] = useState(listedAtFirst);
  const sought = usePanel((panel) => panel.sought === run.run);
  const close = () => setAsking(undefined);
  const { state, files } = run;
  const name = run.agent === "lead" ? "Drover" : run.agent;
  const scope = { turn, run: run.run };
  const waiting = state === "waiting";
  const opens = (waiting || (latest && state === "changed")) && files.length <= openUpTo.files;
  const params = { path: { chat: chatId, run: run.run } };

  return (
    <article
      ref={sought ? takeFocus : undefined}
      tabIndex={-1}
      aria-label={`${name} changes`}
      className="divide-y overflow-hidden rounded-lg border bg-card"
    >
      <div className="flex h-9 items-center gap-2 pr-1.5 pl-3">
        <AgentDot color={run.color} />
        <h4 className="max-w-1/2 shrink-0 truncate font-semibold">{name}</h4>
        <span dir="auto" title={run.title} className="text-left min-w-0 flex-1 truncate text-muted">
          {run.title}
        </span>
        {badges[state] && <Badge tone={waiting ? "accent" : "muted"}>{badges[state]}</Badge>}
        {canUndo(run) && (
          <Button
            size="sm"
            icon={Undo2}
            disabled={run.working}
            title={run.working ? "Stop the work or wait for it, then undo" : undefined}
            onClick={() => setAsking("undo")}
          >
            Undo
          </Button>
        )}
      </div>
      {files.slice(0, listed).map((file) => (
        <FileRow
          key={file.path}
          chatId={chatId}
          scope={scope}
          state={state}
          file={file}
          opens={opens && file.added + file.removed <= openUpTo.lines}
        />
      ))}
      {files.length > listed && (
        <div className="p-1.5">
          <Button size="sm" variant="ghost" onClick={() => setListed(files.length)}>
            Show {files.length - listed} more
          </Button>
        </div>
      )}
      <UncoveredCalls calls={run.uncovered} className="px-3 py-2" />
      {waiting && (
        <div className="flex flex-col gap-2 px-3 py-2.5">
          <p className="flex gap-2 text-xs wrap-anywhere text-muted">
            <GitBranch className="mt-0.5" />
            {run.working
              ? "It is at work in a worktree. Your folder is untouched."
              : run.problem || "These changes are in a worktree. Your folder is untouched until you apply them."}
          </p>
          {!run.working && (
            <div className="flex items-center gap-2">
              <Button variant="primary" disabled={files.length === 0} onClick={() => setAsking("apply")}>
                Apply…
              </Button>
              <Button className="mr-auto" onClick={() => setAsking("discard")}>
                Discard…
              </Button>
              {run.worktree && <CopyButton label="Copy the worktree's path" text={run.worktree} />}
            </div>
          )}
        </div>
      )}
      {asking === "undo" && <UndoDialog chatId={chatId} scope={scope} what={`${name}'s changes`} onClose={close} />}
      {asking === "apply" && <ApplyDialog chatId={chatId} run={run.run} what={`${name}'s changes`} onClose={close} />}
      {asking === "discard" && (
        <Confirm
          title={`Discard ${name}'s changes?`}
          action="Discard"
          onConfirm={() => call(api.DELETE("/api/chats/{chat}/runs/{run}/worktree", { params }))}
          onClose={close}
        >
          The worktree is deleted, with its changes to {countFiles(files.length)}. This cannot be undone.
        </Confirm>
      )}
    </article>
  );
}
