import { ArrowUp, ChevronDown, Paperclip, Square, X } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { api, call, messageOf, useListing } from "@/api";
import { openPage, type Place, startChat, useNavigation } from "@/shell/navigation";
import { Badge, Button, Callout, IconButton, toastError, useAction, useShortcut } from "@/ui";
import { changeChat, stopRun } from "../chat/actions";
import { isSameModel, ModelMenu, useChatModels } from "../chat/ModelMenu";
import { useChat } from "../chat/useChat";
import { readAttachment } from "./attachments";
import { type Command, parseCommand } from "./completion";
import { addToDraft, changeDraft, draftKeyOf, useDraft } from "./drafts";
import { focusComposer, useStrayTyping } from "./focus";
import { MessageBox } from "./MessageBox";
import { ModePicker } from "./ModePicker";
import { sendDraft } from "./send";

export function Composer({ onSend }: { onSend: () => void }) {
  const place = useNavigation();
  const { workspace, chatId, choices, prefill } = place;
  const key = draftKeyOf(place);
  const { text, attachments } = useDraft(key);
  const working = useChat(({ chat }) => chat.state !== "idle");
  const settings = useListing(() => call(api.GET("/api/settings")), { topics: ["settings"] }).data;
  const { models, defaultModel } = useChatModels();
  const model = useChat(({ chat }) => chat.model) || choices?.model || defaultModel;
  const mode = useChat(({ chat }) => chat.mode) ?? choices?.mode ?? settings?.mode;
  const [pickingModel, setPickingModel] = useState(false);
  const [failure, setFailure] = useState<{ draft: string; message: string }>();
  const filePicker = useRef<HTMLInputElement>(null);

  useEffect(() => {
    if (prefill) addToDraft(draftKeyOf(useNavigation.getState()), { text: prefill });
    useNavigation.setState({ prefill: undefined });
    focusComposer();
  }, [prefill, key.id]);

  const [send, sending] = useAction(() => {
    setFailure(undefined);
    onSend();
    return sendDraft().catch((error: unknown) => setFailure({ draft: key.id, message: messageOf(error) }));
  });
  const [stop] = useAction(async () => chatId && stopRun(chatId, chatId));
  useStrayTyping();
  useShortcut("Escape", working ? stop : undefined);

  function choose(change: Place["choices"] & object) {
    if (chatId) changeChat(chatId, change).catch(toastError);
    else useNavigation.setState({ choices: { ...choices, ...change } });
  }

  function runCommand({ name, argument }: Command) {
    const named = models.find((model) => isSameModel(model.name, argument));
    if (name === "model" && argument && !named) {
      return setFailure({
        draft: key.id,
        message: `No installed model is called ${argument}. Send /model to pick one.`,
      });
    }
    setFailure(undefined);
    changeDraft(key, { text: "" });
    if (name === "new") startChat(argument, place);
    else if (name === "agents") openPage("agents");
    else if (named) choose({ model: named.name });
    else setPickingModel(true);
  }

  function submit() {
    const command = parseCommand(text);
    if (command) runCommand(command);
    else if (text.trim() && !sending) send();
    focusComposer();
  }

  function attach(files: FileList | null) {
    for (const file of files ?? []) {
      readAttachment(file).then((attachment) => addToDraft(key, { attachments: [attachment] }), toastError);
    }
    focusComposer();
  }

  return (
    <>
      {failure?.draft === key.id && <Callout>{failure.message}</Callout>}
      <fieldset
        aria-label="Composer"
        onDrop={(event) => attach(event.dataTransfer.files)}
        className="relative min-w-0 shrink-0 rounded-lg border bg-card focus-within:border-muted/50"
      >
        {attachments.length > 0 && (
          <ul aria-label="Attachments" className="flex max-h-20 flex-wrap gap-1.5 overflow-y-auto px-3 pt-2.5">
            {attachments.map((attachment, position) => (
              <li key={position} className="flex max-w-60 items-center rounded-md bg-fill pl-2 text-xs">
                <span className="truncate">{attachment.name}</span>
                <IconButton
                  icon={X}
                  label={`Remove ${attachment.name}`}
                  onClick={() => changeDraft(key, { attachments: attachments.toSpliced(position, 1) })}
                />
              </li>
            ))}
          </ul>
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
          <IconButton icon={Paperclip} label="Attach a text file" onClick={() => filePicker.current?.click()} />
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
            onPick={(name) => choose({ model: name })}
            trigger={
              <Button size="sm" aria-label={`Model: ${model || "none"}`} className="min-w-0 shrink!">
                <span className="max-w-56 truncate">{model || "No model"}</span>
                <ChevronDown className="text-muted" />
              </Button>
            }
          />
          {models.some(({ name, remote }) => remote && isSameModel(name, model)) && <Badge tone="accent">Remote</Badge>}
          <ModePicker value={mode} onChange={(next) => choose({ mode: next })} />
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
