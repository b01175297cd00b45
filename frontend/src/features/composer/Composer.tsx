import { ArrowUp, ChevronDown, EyeOff, Paperclip, Square } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { messageOf } from "@/api";
import { openPage, startChat, useNavigation } from "@/shell/navigation";
import { Badge, Button, Callout, IconButton, toastError, useAction, useShortcut } from "@/ui";
import { reloadAgents } from "../agents/reload";
import { chooseForChat, sendMessage, stopRun } from "../chat/actions";
import { isSameModel, ModelMenu } from "../chat/ModelMenu";
import { leadOf, useChat } from "../chat/useChat";
import { useChatChoices } from "../chat/useChatChoices";
import { AttachmentList } from "./AttachmentList";
import { attachFile, pastedFiles } from "./attachments";
import { type Command, parseCommand } from "./completion";
import { addToDraft, changeDraft, draftKeyOf, useDraft } from "./drafts";
import { continueDraft, focusComposer, useStrayTyping } from "./focus";
import { MessageBox } from "./MessageBox";
import { ModePicker } from "./ModePicker";
import { sendDraft } from "./send";
import { useWarmUp } from "./useWarmUp";

export function Composer({ onSend }: { onSend: () => void }) {
  const place = useNavigation();
  const { workspace, chatId, prefill } = place;
  const key = draftKeyOf(place);
  const draft = useDraft(key);
  const { text } = draft;
  const working = useChat((chat) => leadOf(chat)?.status) === "running";
  useWarmUp(key.id, text, working);
  const { models, model, mode } = useChatChoices();
  const chosen = models.find(({ name }) => isSameModel(name, model));
  const [pickingModel, setPickingModel] = useState(false);
  const [failure, setFailure] = useState<{ draft: string; message: string }>();
  const filePicker = useRef<HTMLInputElement>(null);

  useEffect(() => {
    if (prefill) addToDraft(draftKeyOf(useNavigation.getState()), { text: prefill });
    useNavigation.setState({ prefill: undefined });
    continueDraft();
  }, [prefill, key.id]);

  const showFailure = (error: unknown) => setFailure({ draft: key.id, message: messageOf(error) });
  const [send, sending] = useAction(() => {
    setFailure(undefined);
    onSend();
    return sendDraft().catch(showFailure);
  });
  const [stop] = useAction(async () => chatId && stopRun(chatId, chatId));
  useStrayTyping();
  useShortcut("Escape", working ? stop : undefined);

  function runCommand({ name, argument }: Command) {
    const named = models.find((model) => isSameModel(model.name, argument));
    if (name === "model" && argument && !named) {
      return showFailure(`No installed model is called ${argument}. Send /model to pick one.`);
    }
    if (name === "compact" && argument) return showFailure("Send /compact by itself. It takes no text.");
    setFailure(undefined);
    changeDraft(key, { text: "" });
    if (name === "new") startChat(argument, place);
    else if (name === "agents") openPage("agents");
    else if (name === "reload-plugins") reloadAgents().catch(showFailure);
    else if (name === "compact") compact();
    else if (named) chooseForChat({ model: named.name });
    else setPickingModel(true);
  }

  function compact() {
    if (!chatId) return showFailure("This chat has nothing to compact yet.");
    onSend();
    sendMessage(chatId, { text: "/compact" }).catch(showFailure);
  }

  function submit() {
    const command = parseCommand(text);
    if (command) runCommand(command);
    else if (text.trim() && !sending) send();
    focusComposer();
  }

  async function attach(files: Iterable<File> | null) {
    focusComposer();
    for (const file of [...(files ?? [])]) await attachFile(key, file).catch(toastError);
  }

  return (
    <>
      {failure?.draft === key.id && <Callout>{failure.message}</Callout>}
      <fieldset
        aria-label="Composer"
        onDrop={(event) => attach(event.dataTransfer.files)}
        onPaste={(event) => pastedFiles(event.nativeEvent).then(attach, toastError)}
        className="relative min-w-0 shrink-0 rounded-lg border bg-card focus-within:border-muted/50"
      >
        <AttachmentList draft={draft} onChange={(change) => changeDraft(key, change)} />
        {draft.images.length > 0 && chosen && !chosen.vision && (
          <p role="status" className="flex items-center gap-1.5 px-3.5 pt-2 text-xs text-accent">
            <EyeOff />
            {chosen.name} cannot see images. Choose a model with vision, or remove them.
          </p>
        )}
        <MessageBox
          workspace={workspace}
          text={text}
          placeholder={
            working
              ? "Queue a message for when this turn ends"
              : "Message Drover · @ for an agent or file · / for commands"
          }
          onChange={(next) => changeDraft(key, { text: next })}
          onSubmit={submit}
          onCommand={runCommand}
        />
        <div className="flex h-11.5 items-center gap-2 px-2.5">
          <IconButton
            icon={Paperclip}
            label="Attach a text file or an image"
            onClick={() => filePicker.current?.click()}
          />
          <input
            ref={filePicker}
            type="file"
            multiple
            hidden
            onChange={({ target }) => {
              attach(target.files);
              target.value = "";
            }}
          />
          <ModelMenu
            models={models}
            current={model}
            open={pickingModel}
            onOpenChange={setPickingModel}
            onPick={(name) => chooseForChat({ model: name })}
            trigger={
              <Button size="sm" title={model} aria-label={`Model: ${model || "none"}`} className="min-w-0 shrink!">
                <span className="max-w-56 truncate">{model || "No model"}</span>
                <ChevronDown className="text-muted" />
              </Button>
            }
          />
          {chosen?.remote && <Badge tone="accent">Remote</Badge>}
          <ModePicker value={mode} onChange={(next) => chooseForChat({ mode: next })} />
          <span className="flex-1" />
          {working && (
            <Button icon={Square} onClick={stop} aria-keyshortcuts="Escape">
              Stop
            </Button>
          )}
          {(!working || text.trim()) && (
            <Button
              variant={text.trim() ? "primary" : "secondary"}
              icon={ArrowUp}
              disabled={!text.trim()}
              busy={sending}
              onClick={submit}
            >
              {working ? "Queue" : "Send"}
            </Button>
          )}
        </div>
      </fieldset>
    </>
  );
}
