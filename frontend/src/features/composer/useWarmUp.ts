import { useEffect, useRef } from "react";
import { api } from "@/api";
import { useNavigation } from "@/shell/navigation";

/** Counted from the first change and not the last, so that someone who never pauses gains too. */
const delayMs = 600;
/** The start of a message says where it goes. */
const sentLength = 2000;

/** Has the engine get the model ready while a message is typed. A draft that merely lies there loads nothing. */
export function useWarmUp(draftId: string, text: string, working: boolean) {
  const latest = useRef({ draftId, text, working });
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);

  useEffect(() => {
    const before = latest.current;
    latest.current = { draftId, text, working };
    if (before.draftId !== draftId || (before.text === text && before.working === working)) return;
    timer.current ??= setTimeout(() => {
      timer.current = undefined;
      const now = latest.current;
      if (now.draftId === draftId && now.text.trim() && !now.working) warm(now.text);
    }, delayMs);
  }, [draftId, text, working]);
}

function warm(text: string) {
  const { workspace, chatId, incognito, choices } = useNavigation.getState();
  const body = { chat: chatId, workspace, incognito, ...choices, text: text.slice(0, sentLength) };
  // Whatever fails here fails again when the message is sent, and is shown then.
  api.POST("/api/warm", { body }).catch(() => {});
}
