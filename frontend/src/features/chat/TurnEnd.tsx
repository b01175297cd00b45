import { ChevronDown, FileDiff, Play, RotateCcw } from "lucide-react";
import type { End, Message } from "@/api";
import { Flags } from "@/transcript/Flags";
import { ReceiptLine } from "@/transcript/ReceiptLine";
import { outcomes } from "@/transcript/RunStatus";
import { TypedText } from "@/transcript/TypedText";
import { Badge, Button, Callout, CopyButton, useAction } from "@/ui";
import { showTab } from "../activity/panel";
import { changeChat, resend, resumeRun } from "./actions";
import { isSameModel, ModelMenu, useChatModels } from "./ModelMenu";
import { Remedies } from "./Remedies";
import { leadOf, useChat } from "./useChat";

type TurnEndProps = { chatId: string; end: End; index: number };

/** Closes a turn with any doubts about its answer, and how it ended. */
export function TurnEnd(props: TurnEndProps) {
  return (
    <>
      <Flags receipt={props.end.receipt} className="not-last:mb-3.5" />
      <Ending {...props} />
    </>
  );
}

/** Only the latest turn can be retried, since a retry drops all that follows. */
function Ending({ chatId, end, index }: TurnEndProps) {
  const retryable = useChat((chat) => {
    const items = leadOf(chat)?.items ?? [];
    const latest = items.findLast((item) => item.message);
    return latest && latest.index < index && latest.message?.id === end.message && !latest.message.briefing
      ? latest.message
      : undefined;
  });
  const endsInReply = useChat((chat) =>
    Boolean(leadOf(chat)?.items.findLast((item) => item.index < index)?.reply?.text),
  );
  const relaysOneReport = useChat((chat) => {
    const items = leadOf(chat)?.items.filter((item) => item.index < index) ?? [];
    const calls = items.slice(items.findLastIndex((item) => item.message)).filter((item) => item.call);
    return calls.length === 1 && Boolean(calls[0]?.call?.run);
  });
  const { problem, status, receipt, answer } = end;

  if (problem) {
    const actions = retryable && (
      <>
        <Remedies chatId={chatId} message={retryable} problem={problem} />
        <Retry chatId={chatId} message={retryable} model={end.model} variant="secondary" />
      </>
    );
    return (
      <Callout tone={status === "failed" ? "bad" : "accent"} actions={actions}>
        <TypedText text={problem.message} />
      </Callout>
    );
  }
  const didWork = receipt.read || receipt.changed || receipt.commands || receipt.searches > 0 || receipt.denied > 0;
  const showsReceipt = didWork && !relaysOneReport; // that report's card has the same one
  if (status === "completed" && !showsReceipt && !endsInReply && !retryable) return null;
  return (
    <div className="-mt-2 flex flex-col gap-0.5">
      {showsReceipt && <ReceiptLine receipt={receipt} />}
      <div className="-ml-1.25 flex flex-wrap items-center gap-1 empty:hidden">
        {status !== "completed" && (
          <span className="mx-1.25 flex">
            <Badge tone={status === "stopped" ? "muted" : "accent"}>{outcomes[status].label}</Badge>
          </span>
        )}
        {answer && endsInReply && <CopyButton label="Copy the answer" text={answer} />}
        {showsReceipt && receipt.changed && (
          <Button size="sm" variant="ghost" icon={FileDiff} onClick={() => showTab("Changes")}>
            Changes
          </Button>
        )}
        {retryable && <Retry chatId={chatId} message={retryable} model={end.model} variant="ghost" />}
      </div>
    </div>
  );
}

type RetryProps = { chatId: string; message: Message; model?: string; variant: "ghost" | "secondary" };

function Retry({ chatId, message, model, variant }: RetryProps) {
  const { models } = useChatModels();
  const [retry, busy] = useAction(async (otherModel?: string) => {
    if (otherModel) await changeChat(chatId, { model: otherModel });
    await resend(chatId, message);
  });
  const [dropImages] = useAction(() => resend(chatId, message, { images: [] }));
  const [resume, resuming] = useAction(() => resumeRun(chatId, chatId));
  // With no step taken, resuming would only be a retry.
  const resumable = useChat((chat) => {
    const lead = leadOf(chat);
    return lead?.resumable && Boolean(lead.items.findLast((item) => item.call || item.message?.id)?.call);
  });
  const unseen = !!message.images && models.some(({ name, vision }) => name === model && !vision);
  return (
    <>
      {unseen && (
        <Button size="sm" variant={variant} onClick={dropImages}>
          Send without images
        </Button>
      )}
      {resumable && (
        <Button size="sm" variant={variant} icon={Play} busy={resuming} onClick={resume}>
          Resume
        </Button>
      )}
      <Button size="sm" variant={variant} icon={RotateCcw} busy={busy} onClick={() => retry()}>
        Retry
      </Button>
      {models.some(({ name }) => !isSameModel(name, model)) && (
        <ModelMenu
          models={models}
          current={model}
          onPick={retry}
          trigger={
            <Button size="sm" variant={variant} disabled={busy}>
              Retry with another model
              <ChevronDown />
            </Button>
          }
        />
      )}
    </>
  );
}
