import clsx from "clsx";
import { Check, Hand, RotateCcw } from "lucide-react";
import { api, call, type GraphStep, type RunState } from "@/api";
import { IconButton, Spinner, useAction } from "@/ui";
import { useChat } from "../chat/useChat";
import { Graph, StepLabel } from "./Graph";

type LiveGraphProps = { run: RunState; onOpen: (run: string) => void };

/** A workflow's run. A step opens its subagent's work, and one that failed can be retried alone. */
export function LiveGraph({ run, onOpen }: LiveGraphProps) {
  return <Graph steps={run.graph ?? []}>{(step) => <LiveStep run={run} step={step} onOpen={onOpen} />}</Graph>;
}

function LiveStep({ run, step, onOpen }: LiveGraphProps & { step: GraphStep }) {
  const { id, agent, status, gate } = step;
  const activity = useChat((chat) => chat.runs[step.run ?? ""]?.live?.label);
  const [retry, retrying] = useAction(() =>
    call(
      api.POST("/api/chats/{chat}/runs/{run}/steps/{step}/retry", {
        params: { path: { chat: run.parent ?? "", run: run.id, step: id } },
      }),
    ),
  );
  const details = { pending: agent, held: "Held", running: activity ?? agent, ok: agent, failed: "Did not finish" };
  return (
    <div
      className={clsx(
        "flex min-w-0 flex-1 items-center gap-1 rounded-lg border bg-card pr-2",
        status === "failed" && "border-bad/60",
        status === "running" && "border-accent",
        status === "held" && "border-dashed",
      )}
    >
      <button
        type="button"
        disabled={!step.run}
        onClick={() => step.run && onOpen(step.run)}
        className="flex min-w-0 flex-1 items-center self-stretch rounded-lg pl-2.5"
      >
        <StepLabel id={id} detail={details[status]} />
      </button>
      {status === "ok" && <Check role="img" aria-label="Done" className="text-good" />}
      {status === "running" && <Spinner />}
      {status === "pending" && gate && <Hand role="img" aria-label="Waits for you" className="text-accent" />}
      {status === "failed" && <IconButton icon={RotateCcw} label={`Retry ${id}`} disabled={retrying} onClick={retry} />}
    </div>
  );
}
