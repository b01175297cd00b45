import { Search } from "lucide-react";
import { Dialog as Radix } from "radix-ui";
import { type KeyboardEvent, useState } from "react";
import type { Chat } from "@/api";
import { Marked } from "@/ui/Marked";
import { Modal } from "@/ui/Modal";
import { Shortcut } from "@/ui/Shortcut";
import { closeOverlay, runWithoutOverlay } from "../overlay";
import { type Entry, useGroups } from "./entries";

const listId = "palette-list";
const optionId = ({ id }: Entry) => `palette-${encodeURIComponent(id)}`;
const page = 8;

/** One box that finds everything. The focus stays in it, and its keys move through the list. */
export function Palette({ chats }: { chats: Chat[] }) {
  const [text, setText] = useState("");
  const query = text.trim();
  const groups = useGroups(query, chats);
  const entries = groups.flatMap((group) => group.entries);
  // Held by id, so that entries which load late do not move the highlight.
  const [activeId, setActiveId] = useState<string>();
  const active = entries.find(({ id }) => id === activeId) ?? entries[0];

  function onKeyDown(event: KeyboardEvent) {
    if (!active) return;
    const at = entries.indexOf(active);
    const moves: Partial<Record<string, number>> = {
      ArrowDown: (at + 1) % entries.length,
      ArrowUp: at - 1,
      PageDown: Math.min(at + page, entries.length - 1),
      PageUp: Math.max(at - page, 0),
    };
    const to = moves[event.key];
    if (to !== undefined) setActiveId(entries.at(to)?.id);
    else if (event.key === "Enter") runWithoutOverlay(active.run);
    else if (event.key !== "Tab") return;
    event.preventDefault();
  }

  return (
    <Modal onClose={closeOverlay} className="top-[12vh] w-160">
      <Radix.Title className="sr-only">Command palette</Radix.Title>
      <div className="flex h-12 shrink-0 items-center gap-2.5 border-b px-4">
        <Search className="text-muted" />
        <input
          role="combobox"
          aria-label="Search commands, chats and agents"
          aria-expanded={Boolean(active)}
          aria-autocomplete="list"
          aria-controls={active && listId}
          aria-activedescendant={active && optionId(active)}
          placeholder="Search commands, chats, agents, models…"
          dir="auto"
          spellCheck={false}
          autoComplete="off"
          maxLength={200}
          value={text}
          onChange={({ target }) => {
            setText(target.value);
            setActiveId(undefined);
          }}
          onKeyDown={onKeyDown}
          className="h-full min-w-0 flex-1 text-base outline-none"
        />
        <Shortcut keys="Esc" />
      </div>
      <p role="status" className={active ? "sr-only" : "px-4 py-8 text-center wrap-anywhere text-muted"}>
        {active ? `${entries.length} found` : `Nothing matches “${query}”.`}
      </p>
      {active && (
        <div
          id={listId}
          role="listbox"
          aria-label="Results"
          tabIndex={0}
          onMouseDown={(event) => event.preventDefault()}
          className="max-h-[min(440px,66vh)] scroll-pt-9 scroll-pb-2 overflow-y-auto px-2 pb-2"
        >
          {groups.map(({ heading, entries }) => (
            <fieldset key={heading} aria-label={heading} className="min-w-0">
              <div aria-hidden className="px-2 pt-2.5 pb-1 text-xs font-medium text-muted">
                {heading}
              </div>
              {entries.map((entry) => (
                <Option key={entry.id} entry={entry} query={query} active={entry === active} onPoint={setActiveId} />
              ))}
            </fieldset>
          ))}
        </div>
      )}
    </Modal>
  );
}

function reveal(element: HTMLElement | null) {
  element?.scrollIntoView({ block: "nearest" });
}

type OptionProps = { entry: Entry; query: string; active: boolean; onPoint: (id: string) => void };

function Option({ entry, query, active, onPoint }: OptionProps) {
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: the keys go to the search box
    <div
      id={optionId(entry)}
      ref={active ? reveal : undefined}
      role="option"
      tabIndex={-1}
      aria-selected={active}
      // WebKit also reports a move when the list changes under a pointer at rest.
      onPointerMove={({ movementX, movementY }) => (movementX || movementY) && onPoint(entry.id)}
      onClick={() => runWithoutOverlay(entry.run)}
      className="popup-row h-8 gap-2.5 aria-selected:bg-fill"
    >
      <span className="flex w-3.5 shrink-0 justify-center text-muted">{entry.icon}</span>
      <span dir="auto" className="truncate">
        <Marked text={entry.title} query={query} />
      </span>
      <span className="min-w-24 flex-1 truncate text-xs text-muted">
        <bdi>{entry.hint}</bdi>
      </span>
      {entry.shortcut && <Shortcut keys={entry.shortcut} />}
    </div>
  );
}
