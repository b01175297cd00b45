import clsx from "clsx";
import { Download, Ellipsis, EyeOff, Pencil, SquarePen, Trash2 } from "lucide-react";
import { Fragment, memo, type ReactNode, useDeferredValue, useState } from "react";
import { shallow } from "zustand/shallow";
import type { Chat, Listing } from "@/api";
import { openChat, startChat, useNavigation } from "@/shell/navigation";
import { shortcuts } from "@/shell/shortcuts";
import { Button, Confirm, IconButton, LineForm, Menu, MenuItem, shortcutLabel, toastError } from "@/ui";
import { SearchBox } from "@/ui/SearchBox";
import { changeChat, deleteChat, exportChat } from "./actions";
import { ChatHits, chatSearchId } from "./ChatSearch";
import { dayLabel } from "./days";
import { listOlderChats, useChatLimit } from "./recentChats";

export function ChatList({ listing }: { listing: Listing<Chat[]> }) {
  const [query, setQuery] = useState("");
  return (
    <nav aria-label="Chat history" className="mt-3 flex min-h-0 flex-1 flex-col gap-1">
      <SearchBox id={chatSearchId} label="Search chats" onSearch={setQuery} />
      {/[^\s"]/.test(query) ? <ChatHits query={query} /> : <History listing={listing} />}
    </nav>
  );
}

/** The workspace's chats, newest first, under the day on which each was last used. */
function History({ listing: { data, error, reload } }: { listing: Listing<Chat[]> }) {
  const { workspace, chatId, page } = useNavigation();
  const chats = data?.filter((chat) => chat.workspace === workspace) ?? [];
  const limit = useChatLimit();
  const days = chats.map((chat) => dayLabel(new Date(chat.updated_at), new Date()));
  return (
    <div className="relative isolate flex min-h-0 flex-1 flex-col">
      <div className="absolute top-0.75 right-1 z-20 flex">
        <IconButton icon={EyeOff} label="New incognito chat" onClick={() => startChat("", { incognito: true })} />
        <IconButton
          icon={SquarePen}
          label={`New chat (${shortcutLabel(shortcuts.newChat)})`}
          onClick={() => startChat()}
        />
      </div>
      <div className="flex min-h-0 scroll-pt-8 flex-col gap-0.5 overflow-y-auto">
        {chats.length === 0 && <Day>Today</Day>}
        {chats.map((chat, position) => (
          <Fragment key={chat.id}>
            {days[position] !== days[position - 1] && <Day>{days[position]}</Day>}
            <ListedChat chat={chat} current={page === "chats" && chat.id === chatId} />
          </Fragment>
        ))}
        {chats.length >= limit && (
          <div key={limit} ref={whenSeen} className="shrink-0 px-2.25 py-1.5 text-xs text-muted">
            Older chats…
          </div>
        )}
        {data && chats.length === 0 && <p className="px-2.25 text-xs text-muted">No chats in this folder yet.</p>}
        {error && !data && (
          <div className="px-2.25 text-xs text-muted">
            <p className="mb-1.5 wrap-anywhere">{error}</p>
            <Button size="sm" onClick={reload}>
              Try again
            </Button>
          </div>
        )}
      </div>
    </div>
  );
}

function whenSeen(end: HTMLDivElement) {
  const observer = new IntersectionObserver((entries) => entries.at(-1)?.isIntersecting && listOlderChats(), {
    root: end.parentElement,
    rootMargin: "100px",
  });
  observer.observe(end);
  return () => observer.disconnect();
}

function Day({ children }: { children: ReactNode }) {
  return (
    <h2 className="sticky top-0 z-10 mt-2 shrink-0 truncate bg-sidebar pr-14 pl-2.25 text-xs leading-7.5 font-medium text-muted first:mt-0">
      {children}
    </h2>
  );
}

/** Every listing brings new objects, so a row is compared by what it holds. */
const ListedChat = memo(ChatRow, (a, b) => a.current === b.current && shallow(a.chat, b.chat));

function ChatRow({ chat, current }: { chat: Chat; current: boolean }) {
  const [task, setTask] = useState<"rename" | "delete">();
  // The menu costs more than the rest of the row, and is out of sight at first.
  const drawnOnce = useDeferredValue(true, false);
  const title = chat.title || "New chat";
  const done = () => setTask(undefined);

  async function rename(text: string) {
    if (text && text !== chat.title) await changeChat(chat.id, { title: text });
    done();
  }

  if (task === "rename") {
    return (
      <div className="shrink-0">
        <LineForm
          autoFocus
          aria-label="Chat title"
          initial={chat.title}
          maxLength={200}
          onFocus={({ target }) => target.select()}
          onBlur={({ target }) => rename(target.value.trim()).catch(toastError)}
          onSubmit={rename}
          onCancel={done}
        />
      </div>
    );
  }
  return (
    <div className="group relative shrink-0">
      <button
        type="button"
        title={title}
        aria-current={current || undefined}
        onClick={() => openChat(chat)}
        onDoubleClick={() => setTask("rename")}
        className="sidebar-row group-focus-within:pr-8 group-hover:pr-8 group-has-aria-expanded:pr-8"
      >
        {chat.incognito && <EyeOff role="img" aria-label="Incognito" className="text-muted" />}
        <span dir="auto" className="min-w-0 flex-1 truncate">
          {title}
        </span>
        {chat.state !== "idle" && (
          <span
            role="img"
            aria-label={chat.state === "working" ? "Working" : "Needs you"}
            className={clsx("size-2 shrink-0 rounded-full", chat.state === "working" ? "bg-blue" : "bg-accent")}
          />
        )}
      </button>
      {drawnOnce && (
        <Menu
          trigger={
            <IconButton
              icon={Ellipsis}
              label="Chat menu"
              className="absolute top-0.75 right-1 opacity-0 group-focus-within:opacity-100 group-hover:opacity-100 aria-expanded:opacity-100"
            />
          }
        >
          <MenuItem icon={Pencil} onSelect={() => setTimeout(() => setTask("rename"))}>
            Rename
          </MenuItem>
          <MenuItem icon={Download} onSelect={() => exportChat(chat.id).catch(toastError)}>
            Export as Markdown
          </MenuItem>
          <MenuItem icon={Trash2} danger onSelect={() => setTimeout(() => setTask("delete"))}>
            Delete
          </MenuItem>
        </Menu>
      )}
      {task === "delete" && (
        <Confirm title="Delete this chat?" action="Delete" onConfirm={() => deleteChat(chat.id)} onClose={done}>
          “{title}” is stopped and erased for good, with its jobs' reports. Files that it changed, and what it was told
          to remember, stay as they are.
        </Confirm>
      )}
    </div>
  );
}
