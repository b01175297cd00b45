import { Bot } from "lucide-react";
import { useEffect, useState } from "react";
import { type RunState, useFeed } from "@/api";
import { Button, EmptyState } from "@/ui";
import { useChat } from "../chat/useChat";
import { Pane } from "./Pane";
import { usePanel } from "./panel";

const pageSize = 30;

/** A job that waits for its turn has nothing to show yet. */
const isAtWork = (run: RunState) =>
  run.status === "running" && !(run.job && run.live?.phase === "queued" && run.item_count < 2);

/** A pane for each subagent of the chat, newest first. Panes never change places, which would lose their scroll. */
export function Panes() {
  const chat = useChat((state) => state);
  const unfolded = usePanel((panel) => panel.unfolded);
  const [newest, setNewest] = useState(pageSize);
  // The timeline can ask for a pane of a turn that is too old to be held.
  useEffect(() => {
    const { chat, reachBack } = useFeed.getState();
    const asked = Object.keys(unfolded).at(-1);
    if (asked && chat?.from && !chat.runs[asked]) reachBack?.({ from: 0 });
  }, [unfolded]);

  const runs =
    chat?.run_ids
      .slice(1)
      .flatMap((id) => chat.runs[id] ?? [])
      .reverse() ?? [];
  const lastToFinish = runs
    .filter((run) => run.ended_at && !run.live)
    .toSorted((a, b) => Date.parse(b.ended_at ?? "") - Date.parse(a.ended_at ?? ""))[0];
  const openRuns = new Set(runs.filter((run) => unfolded[run.id] ?? (isAtWork(run) || run === lastToFinish)));
  const shown = runs.filter((run, index) => index < newest || openRuns.has(run) || run.id in unfolded);

  if (!chat || (runs.length === 0 && !chat.from)) {
    return (
      <EmptyState icon={Bot} title="No subagent yet">
        When Drover hands work to a subagent, you can watch each of its steps here.
      </EmptyState>
    );
  }
  return (
    <>
      {shown.map((run) => (
        <Pane
          key={run.id}
          chatId={chat.chat.id}
          run={run}
          open={openRuns.has(run)}
          alone={openRuns.size === 1 && openRuns.has(run)}
        />
      ))}
      {shown.length < runs.length && (
        <Button size="sm" className="self-center" onClick={() => setNewest(newest + pageSize)}>
          Show more of the other {runs.length - shown.length}
        </Button>
      )}
      {shown.length === runs.length && !!chat.from && (
        <Button size="sm" className="self-center" onClick={() => useFeed.getState().reachBack?.({ from: 0 })}>
          Show the subagents of earlier turns
        </Button>
      )}
    </>
  );
}
