import { type KeyboardEvent, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { useFeed } from "@/api";
import { GrowingTextarea } from "@/ui";
import { leadOf } from "../chat/useChat";
import { type Command, complete, parseCommand, triggerAt } from "./completion";
import { composerId } from "./focus";
import { type Suggestion, SuggestionList, suggestionId, suggestionsId, useSuggestions } from "./Suggestions";

type MessageBoxProps = {
  workspace: string;
  text: string;
  placeholder: string;
  onChange: (text: string) => void;
  onSubmit: () => void;
  onCommand: (command: Command) => void;
};

/** What the user has sent in the open chat, newest first and without repeats. */
function sentTexts(): string[] {
  const { chat } = useFeed.getState();
  const sent = chat ? [...(leadOf(chat)?.items.map((item) => item.message) ?? []), ...(chat.queued ?? [])] : [];
  return [...new Set(sent.flatMap((message) => message?.text ?? []).reverse())];
}

/** A long chat is held from its last turns on, so the history grows as it is walked. */
function loadEarlier() {
  const stride = 120;
  const { chat, reachBack } = useFeed.getState();
  if (chat?.from) reachBack?.({ from: Math.max(0, chat.from - stride) });
}

/** The composer's text, with completion and history. */
export function MessageBox({ workspace, text, placeholder, onChange, onSubmit, onCommand }: MessageBoxProps) {
  const box = useRef<HTMLTextAreaElement>(null);
  /** Where the user last typed. Absent while no suggestions are wanted. */
  const [typedAt, setTypedAt] = useState<number>();
  const [active, setActive] = useState(0);
  const trigger = typedAt === undefined ? undefined : triggerAt(text, typedAt);
  const suggestions = useSuggestions(workspace, trigger);
  const chosen = suggestions[active];

  function replaceText(next: string, caret = next.length) {
    setTypedAt(undefined);
    flushSync(() => onChange(next));
    box.current?.setSelectionRange(caret, caret);
  }

  function pick({ kind, value }: Suggestion) {
    if (!trigger) return;
    const completed = complete(text, trigger, value);
    const command = kind === "command" && parseCommand(completed.text);
    replaceText(completed.text, completed.caret);
    if (command) onCommand(command);
  }

  /** History is walked from an empty box or an unchanged entry, so it never overwrites what was typed. */
  function recall(step: 1 | -1, { selectionStart }: HTMLTextAreaElement): boolean {
    const history = ["", ...sentTexts()];
    const position = history.indexOf(text);
    const linesToCross = step === 1 ? text.slice(0, selectionStart) : text.slice(selectionStart);
    const entry = position < 0 || linesToCross.includes("\n") ? undefined : history[position + step];
    if (entry !== undefined) replaceText(entry);
    if (step === 1 && position >= 0 && position + 2 >= history.length) loadEarlier();
    return entry !== undefined;
  }

  /** Reports whether it used the key. */
  function handleKey({ key, shiftKey, currentTarget }: KeyboardEvent<HTMLTextAreaElement>): boolean {
    if (shiftKey) return false;
    const typedInFull = chosen?.value === trigger?.query;
    if (chosen && (key === "Tab" || (key === "Enter" && !typedInFull))) pick(chosen);
    else if (chosen && key === "ArrowDown") setActive((active + 1) % suggestions.length);
    else if (chosen && key === "ArrowUp") setActive((active || suggestions.length) - 1);
    else if (chosen && key === "Escape") setTypedAt(undefined);
    else if (key === "ArrowUp") return recall(1, currentTarget);
    else if (key === "ArrowDown") return recall(-1, currentTarget);
    else if (key === "Enter") onSubmit();
    else return false;
    return true;
  }

  return (
    <>
      {chosen && <SuggestionList suggestions={suggestions} active={active} onPick={pick} />}
      <GrowingTextarea
        ref={box}
        id={composerId}
        aria-label="Message"
        aria-autocomplete="list"
        aria-controls={chosen && suggestionsId}
        aria-activedescendant={chosen && suggestionId(active)}
        placeholder={placeholder}
        value={text}
        onChange={({ target }) => {
          onChange(target.value);
          setTypedAt(target.selectionStart);
          setActive(0);
        }}
        onSelect={({ currentTarget }) => setTypedAt((at) => (at === currentTarget.selectionStart ? at : undefined))}
        onBlur={() => setTypedAt(undefined)}
        onKeyDown={(event) => handleKey(event) && event.preventDefault()}
        className="px-3.5 pt-3 pb-1"
      />
    </>
  );
}
