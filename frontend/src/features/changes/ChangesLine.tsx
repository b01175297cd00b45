import { FileDiff, GitBranch, Undo2 } from "lucide-react";
import { Button } from "@/ui";
import { showChanges } from "../activity/panel";
import { useChat } from "../chat/useChat";

const afterwards: Record<string, string | undefined> = {
  applied: "You applied these changes to your folder.",
  discarded: "You discarded these changes.",
  undone: "You undid these changes.",
};

/** Says in a task's card what has become of its changes, and leads to those that can still be undone or applied. */
export function ChangesLine({ runId }: { runId: string }) {
  const state = useChat((chat) => chat.changes.runs?.[runId]) ?? "";
  const Icon = state === "undone" ? Undo2 : GitBranch;
  if (state === "waiting") {
    return (
      <div className="flex items-center gap-2 text-sm">
        <Icon className="text-accent" />
        <p className="mr-auto">These changes wait in a worktree.</p>
        <Button size="sm" variant="primary" onClick={() => showChanges(runId)}>
          Review and apply
        </Button>
      </div>
    );
  }
  if (state === "changed") {
    return (
      <Button size="sm" icon={FileDiff} className="mt-0.5 self-start" onClick={() => showChanges(runId)}>
        Review or undo
      </Button>
    );
  }
  if (!afterwards[state]) return null;
  return (
    <p className="flex items-center gap-2 text-xs text-muted">
      <Icon />
      {afterwards[state]}
    </p>
  );
}
