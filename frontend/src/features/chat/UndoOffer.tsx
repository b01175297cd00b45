import { Undo2 } from "lucide-react";
import { api, call } from "@/api";
import { Button, Callout, toast, toastError, useAction } from "@/ui";
import { useChat } from "./useChat";

/** Offers to take back the edits of turns that an edit or a retry replaced. */
export function UndoOffer({ chatId }: { chatId: string }) {
  const files = useChat((chat) => chat.undo?.files.join(", "));
  const params = { path: { chat: chatId } };
  const [keep, keeping] = useAction(() => call(api.DELETE("/api/chats/{chat}/undo", { params })));
  const [undo, undoing] = useAction(async () => {
    const { kept } = await call(api.POST("/api/chats/{chat}/undo", { params }));
    if (kept?.length)
      toastError(
        `These files were edited since or could not be undone safely, so they were left alone: ${kept.join(", ")}.`,
      );
    else toast("The edits were undone.");
  });
  if (!files) return null;
  return (
    <Callout
      tone="accent"
      icon={Undo2}
      actions={
        <>
          <Button size="sm" variant="primary" busy={undoing} disabled={keeping} onClick={undo}>
            Undo the edits
          </Button>
          <Button size="sm" busy={keeping} disabled={undoing} onClick={keep}>
            Keep them
          </Button>
        </>
      }
    >
      <p title={files} className="line-clamp-2">
        The turn that you replaced had changed <span className="font-mono text-xs">{files}</span>.
      </p>
    </Callout>
  );
}
