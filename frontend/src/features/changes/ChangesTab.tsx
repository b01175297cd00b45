import { FileDiff } from "lucide-react";
import { useState } from "react";
import type { TurnChanges } from "@/api";
import { Button, EmptyState, ErrorState, LoadingState } from "@/ui";
import { UndoDialog } from "./ReviewDialog";
import { canUndo, RunCard } from "./RunCard";
import { useChanges } from "./useChanges";

/** What each message changed, newest first, with the ways to take it back or bring it in. */
export function ChangesTab({ chatId }: { chatId: string }) {
  const { data: turns, error, reload } = useChanges(chatId);
  if (error) return <ErrorState title="The changes could not be listed" message={error} onRetry={reload} />;
  if (!turns) return <LoadingState label="Listing the changes…" />;
  if (turns.length === 0) return <NoChanges />;
  return turns.map((turn, position) => (
    <Turn key={turn.turn ?? ""} chatId={chatId} turn={turn} latest={position === 0} />
  ));
}

export function NoChanges() {
  return (
    <EmptyState icon={FileDiff} title="No changes yet">
      Each file that an agent changes is listed here with its diff, and can be undone.
    </EmptyState>
  );
}

function Turn({ chatId, turn, latest }: { chatId: string; turn: TurnChanges; latest: boolean }) {
  const [undoing, setUndoing] = useState(false);
  const undoable = turn.runs.filter(canUndo);
  return (
    <section aria-label={turn.title} className="flex shrink-0 flex-col gap-2 not-first:mt-2">
      <div className="flex h-6 items-center gap-2 pl-1">
        <h3 dir="auto" title={turn.title} className="mr-auto truncate text-xs font-medium text-muted">
          {turn.title}
        </h3>
        {undoable.length > 1 && (
          <Button size="sm" disabled={undoable.some((run) => run.working)} onClick={() => setUndoing(true)}>
            Undo the turn
          </Button>
        )}
      </div>
      {turn.runs.map((run) => (
        <RunCard key={run.run + (run.state === "waiting")} chatId={chatId} turn={turn.turn} run={run} latest={latest} />
      ))}
      {undoing && (
        <UndoDialog chatId={chatId} scope={{ turn: turn.turn }} what="this turn" onClose={() => setUndoing(false)} />
      )}
    </section>
  );
}
