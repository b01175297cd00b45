import { Pencil } from "lucide-react";
import { type FocusEvent, type KeyboardEvent, useState } from "react";
import { api, call, type Message, useListing } from "@/api";
import { Fold } from "@/transcript/Fold";
import { TypedText } from "@/transcript/TypedText";
import { Button, CopyButton, GrowingTextarea, IconButton, Scrollable, useAction } from "@/ui";
import { focusComposer } from "../composer/focus";
import { resend } from "./actions";
import { Thumbnail } from "./Thumbnail";
import { useSought } from "./useSought";

export function UserMessage({ chatId, message }: { chatId: string; message: Message }) {
  const [editing, setEditing] = useState(false);
  const reveal = useSought(message.id);
  function closeEditor() {
    setEditing(false);
    focusComposer();
  }
  if (editing) return <Editor chatId={chatId} message={message} onClose={closeEditor} />;
  return (
    <article aria-label="Your message" className="flex items-end justify-end gap-1">
      <div className="flex pb-2 opacity-0 group-hover/row:opacity-100 focus-within:opacity-100">
        <CopyButton label="Copy the message" text={message.text} />
        <IconButton icon={Pencil} label="Edit and resend" onClick={() => setEditing(true)} />
      </div>
      <div ref={reveal} className="scroll-mt-6 max-w-[82%] min-w-0 rounded-xl bg-fill px-3.5 py-2.25">
        {!!message.images && <Images chat={chatId} message={message.id} />}
        <p className="wrap-anywhere whitespace-pre-wrap [unicode-bidi:plaintext]">
          <TypedText text={message.text} />
        </p>
        {message.attachment && (
          <Fold label={`Attached · ${message.attachment.slice(0, 80).split("\n")[0]}`}>
            <Scrollable className="max-h-64 text-xs">
              <pre>{message.attachment}</pre>
            </Scrollable>
          </Fold>
        )}
      </div>
    </article>
  );
}

function Images(path: { chat: string; message: string }) {
  const { data = [], error } = useListing(() =>
    call(api.GET("/api/chats/{chat}/messages/{message}/images", { params: { path } })),
  );
  if (error) return <p className="text-xs text-bad">The images cannot be shown. {error}</p>;
  return (
    <div className="mt-1 mb-1.5 flex min-h-16 flex-wrap gap-1.5">
      {data.map((url, position) => (
        <Thumbnail key={position} name={`Image ${position + 1}`} url={url} />
      ))}
    </div>
  );
}

function caretToEnd({ target }: FocusEvent<HTMLTextAreaElement>) {
  target.setSelectionRange(target.value.length, target.value.length);
}

function Editor({ chatId, message, onClose }: { chatId: string; message: Message; onClose: () => void }) {
  const [text, setText] = useState(message.text);
  const [send, sending] = useAction(() => resend(chatId, message, { text: text.trim() }).then(onClose));

  function onKeyDown(event: KeyboardEvent) {
    if (event.shiftKey || (event.key !== "Enter" && event.key !== "Escape")) return;
    event.preventDefault();
    if (event.key === "Escape") onClose();
    else if (text.trim() && !sending) send();
  }

  return (
    <div className="rounded-xl border border-muted/50 bg-card">
      <GrowingTextarea
        autoFocus
        aria-label="Edit your message"
        value={text}
        onFocus={caretToEnd}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={onKeyDown}
        className="px-3.5 py-2.5"
      />
      <div className="flex items-center gap-2 px-3.5 pb-2.5 text-sm">
        <p className="flex-1 text-xs text-muted">Everything after this message is replaced.</p>
        <Button onClick={onClose}>Cancel</Button>
        <Button variant="primary" disabled={!text.trim()} busy={sending} onClick={send}>
          Resend
        </Button>
      </div>
    </div>
  );
}
