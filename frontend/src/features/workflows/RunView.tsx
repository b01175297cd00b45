import { useEffect, useState } from "react";
import { createStore } from "zustand";
import { type FeedStore, followFeed } from "@/api";
import { openChat } from "@/shell/navigation";
import { Flags } from "@/transcript/Flags";
import { Markdown } from "@/transcript/Markdown";
import { RunStatus } from "@/transcript/RunStatus";
import { Button, Callout, LoadingState, useAction } from "@/ui";
import { Pane } from "../activity/Pane";
import { ApprovalDock } from "../approvals/ApprovalDock";
import { stopRun } from "../chat/actions";
import { leadOf, OwnFeed, useChat } from "../chat/useChat";
import { LiveGraph } from "./LiveGraph";
import { useWorkbench } from "./workbench";

/** The latest run that this page started, live, with the work of the step that is running or was clicked. */
export function RunView({ chatId, workflow }: { chatId: string; workflow: string }) {
  const [store] = useState<FeedStore>(() => createStore(() => ({ revisions: {} })));
  useEffect(() => {
    const following = new AbortController();
    const forget = () => useWorkbench.setState(({ chats: { [workflow]: _, ...chats } }) => ({ chats }));
    followFeed(chatId, following.signal, forget, store);
    return () => following.abort();
  }, [chatId, workflow, store]);
  return (
    <OwnFeed value={store}>
      <Progress chatId={chatId} />
    </OwnFeed>
  );
}

function Progress({ chatId }: { chatId: string }) {
  const chat = useChat(({ chat }) => chat);
  const run = useChat((state) => state.runs[state.run_ids[1] ?? ""]);
  const problem = useChat((state) => (run ?? leadOf(state))?.problem);
  const [opened, setOpened] = useState<string>();
  const atWork = run?.graph?.find(({ status }) => status === "running")?.run;
  const step = useChat((state) => state.runs[opened ?? atWork ?? ""]);
  const [stop, stopping] = useAction(() => stopRun(chatId, run?.id ?? chatId));
  if (!chat) return <LoadingState label="Starting…" />;
  return (
    <section aria-label="Latest run" className="flex flex-col gap-2 border-t pt-3">
      <div className="flex items-center gap-2">
        <span className="mr-auto flex min-w-0">{run && <RunStatus run={run} />}</span>
        {run?.status === "running" && (
          <Button size="sm" busy={stopping} onClick={stop}>
            Stop
          </Button>
        )}
        <Button size="sm" onClick={() => openChat(chat)}>
          Open its chat
        </Button>
      </div>
      <ApprovalDock chatId={chatId} />
      {problem && <Callout>{problem.message}</Callout>}
      {run && <LiveGraph run={run} onOpen={(id) => setOpened(id === opened ? undefined : id)} />}
      {step && <Pane key={step.id} chatId={chatId} run={step} alone={false} />}
      {run?.report && <Markdown text={run.report} />}
      {run && <Flags receipt={run.receipt} />}
    </section>
  );
}
