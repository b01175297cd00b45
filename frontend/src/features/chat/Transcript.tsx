import { X } from "lucide-react";
import { useEffect, useRef } from "react";
import { type QueuedMessage, useFeed } from "@/api";
import { useNavigation } from "@/shell/navigation";
import { FollowScroll } from "@/transcript/FollowScroll";
import { CommonItem, type ItemProps, Rows } from "@/transcript/Rows";
import { RunStatus } from "@/transcript/RunStatus";
import { IconButton, LoadingState, Spinner, useAction } from "@/ui";
import { focusComposer } from "../composer/focus";
import { withdrawMessage } from "../composer/send";
import { ResultCard, TaskCard } from "./TaskCard";
import { TurnEnd } from "./TurnEnd";
import { UserMessage } from "./UserMessage";
import { leadOf, useChat } from "./useChat";

/** Past this many items, a chat that is followed as it grows lets go of its earlier turns. */
const mostHeld = 120;

/** The chat with the lead: its turns, what it is doing now, and the messages that wait for it. */
export function Transcript({ chatId, sends }: { chatId: string; sends: number }) {
  const lead = useChat(leadOf);
  const queued = useChat((chat) => chat.queued);
  const message = useNavigation((place) => place.sought?.message);
  const sought = message ? lead?.items.find((item) => item.message?.id === message)?.index : undefined;
  const soughtIsEarlier = Boolean(lead && message && sought === undefined);
  useEffect(() => {
    if (message && soughtIsEarlier) useFeed.getState().reachBack?.({ message });
  }, [message, soughtIsEarlier]);

  // Once a turn, since a single long turn may leave more than that.
  const droppedAt = useRef<number>(null);
  function dropEarlierTurns() {
    const latest = lead?.items.findLast((item) => item.message)?.index ?? 0;
    if (!lead?.live || latest - (lead.items[0]?.index ?? 0) <= mostHeld || droppedAt.current === latest) return;
    droppedAt.current = latest;
    useFeed.getState().dropEarlier?.();
  }

  if (!lead) return <LoadingState label="Opening the chat…" />;
  return (
    <FollowScroll label="Transcript" resetKey={sends} onFollow={dropEarlierTurns} className="min-h-16 flex-1">
      <div className="chat-column flex flex-col gap-3.5 pt-5.5 pb-4 text-base">
        <Rows
          chatId={chatId}
          run={lead}
          itemView={ChatItem}
          load={(from) => useFeed.getState().reachBack?.({ from })}
          sought={sought}
          className="[--row-gap:--spacing(3.5)]"
        />
        {lead.live && lead.live.phase !== "delegating" && (
          <div className="flex h-6 items-center gap-2 text-muted">
            {lead.live.phase !== "needs_you" && <Spinner />}
            <RunStatus run={lead} />
          </div>
        )}
        {queued?.map((message) => (
          <Queued key={message.id} chatId={chatId} message={message} />
        ))}
      </div>
    </FollowScroll>
  );
}

function ChatItem({ item, streaming }: ItemProps) {
  const chatId = useChat(({ chat }) => chat.id) ?? "";
  const { message, call, end, index } = item;
  if (message) {
    return (
      <div className="flex flex-col gap-3.5">
        {message.results?.map((result) => (
          <ResultCard key={result.message} result={result} />
        ))}
        {!message.briefing && <UserMessage key={message.id} chatId={chatId} message={message} />}
      </div>
    );
  }
  if (call?.run) return <TaskCard call={call} runId={call.run} index={index} />;
  if (end) return <TurnEnd chatId={chatId} end={end} index={index} />;
  return <CommonItem item={item} streaming={streaming} />;
}

function Queued({ chatId, message }: { chatId: string; message: QueuedMessage }) {
  const [withdraw, busy] = useAction(async () => {
    await withdrawMessage(chatId, message);
    focusComposer();
  });
  return (
    <article
      aria-label="Queued message"
      className="flex max-w-[82%] items-start gap-2 self-end rounded-xl border border-dashed border-muted/50 py-2 pr-2 pl-3.5 text-muted"
    >
      <p dir="auto" className="line-clamp-4 min-w-0 wrap-anywhere whitespace-pre-wrap">
        {message.text}
      </p>
      <span className="ml-2 text-xs leading-6">Queued</span>
      <IconButton icon={X} label="Withdraw to the composer" disabled={busy} onClick={withdraw} />
    </article>
  );
}
