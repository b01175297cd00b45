import { ClipboardCopy, Copy, Ellipsis, MessageSquare, Pencil, Play, Power, Trash2, Undo2 } from "lucide-react";
import { useState } from "react";
import { api, call, copyText } from "@/api";
import { startChat } from "@/shell/navigation";
import {
  AgentDot,
  Button,
  Confirm,
  IconButton,
  Menu,
  MenuItem,
  MenuSeparator,
  toastError,
  useAction,
  useShortcut,
} from "@/ui";
import { ViewButton } from "./controls";
import type { View } from "./Editor";
import { startAgent } from "./edits";
import { copyName, type Entry, groupTitles, shortPath } from "./entries";
import { useForm, useKey } from "./form";
import { setEnabled } from "./useAgentListing";
import type { Document } from "./useDocument";

type HeaderProps = { entry: Entry; document: Document; view: View; onView: (view: View) => void; onTry: () => void };

const viewLabels = { form: "Form", source: "Source" };

export function EditorHeader({ entry, document, view, onView, onTry }: HeaderProps) {
  const { workspace, review, readOnly } = useForm();
  const [name] = useKey("name");
  const [save, saving] = useAction(document.save);
  const savable = document.dirty && !document.conflict && !saving;
  useShortcut("Mod+S", () => savable && save());
  const path = entry.path ?? entry.agent?.path;

  return (
    <header className="flex h-[46px] shrink-0 items-center gap-2 border-b px-4">
      <AgentDot color={(review.agent ?? entry.agent)?.color ?? "muted"} />
      <h2 dir="auto" className="truncate font-semibold">
        {name || entry.title}
      </h2>
      <span title={path} className="min-w-0 flex-1 truncate font-mono text-xs text-muted">
        <span className="@max-lg:hidden">{path ? shortPath(path, workspace) : readOnly && "built in"}</span>
      </span>
      <Actions entry={entry} document={document} />
      {(["form", "source"] as const).map((option) => (
        <ViewButton
          key={option}
          aria-pressed={view === option}
          disabled={option === "form" && !review.has_keys}
          onClick={() => onView(option)}
        >
          {viewLabels[option]}
        </ViewButton>
      ))}
      <IconButton icon={Play} label="Try it" className="xl:hidden" onClick={onTry} />
      {readOnly ? (
        <Customize entry={entry} />
      ) : (
        <Button variant="primary" disabled={!savable} busy={saving} onClick={save} aria-keyshortcuts="Control+S">
          Save
        </Button>
      )}
    </header>
  );
}

const inProject = ({ source }: Entry) => groupTitles[source].startsWith(groupTitles.project);

/** Starts a copy under the same name, in a place from which it hides the original. */
function Customize({ entry }: { entry: Entry }) {
  const { workspace, review } = useForm();
  return (
    <Menu
      align="end"
      trigger={
        <Button variant="primary" icon={Pencil}>
          Customize
        </Button>
      }
    >
      <MenuItem
        disabled={!workspace}
        onSelect={() => startAgent(workspace, "project", review.text, { name: review.written.name })}
      >
        For this project
      </MenuItem>
      <MenuItem
        disabled={inProject(entry)}
        hint={inProject(entry) && "This project's own would still win"}
        onSelect={() => startAgent(workspace, "home", review.text, { name: review.written.name })}
      >
        For all my projects
      </MenuItem>
    </Menu>
  );
}

function Actions({ entry, document }: { entry: Entry; document: Document }) {
  const { workspace, listing } = useForm();
  const { agent, title } = entry;
  const base = document.edit?.base;
  const path = entry.path ?? agent?.path;
  const [confirming, setConfirming] = useState<"delete" | "discard">();
  const [duplicate] = useAction(async () => {
    const place = entry.source === "home" ? "home" : "project";
    const name = copyName(document.review?.agent?.name ?? title.replace(/\.md$/, ""), listing);
    startAgent(workspace, place, await document.fullText(), document.review?.has_keys ? { name } : {});
  });

  async function remove() {
    if (!base) return;
    await call(
      api.DELETE("/api/editor/file", { params: { query: { workspace, path: base.path, version: base.version } } }),
    );
    document.discard();
  }

  return (
    <>
      <Menu align="end" trigger={<IconButton icon={Ellipsis} label="More" />}>
        {agent && (
          <>
            <MenuItem
              icon={MessageSquare}
              disabled={!agent.enabled || !listing.enabled}
              onSelect={() => startChat(`@${agent.name} `)}
            >
              Chat with it
            </MenuItem>
            <MenuItem icon={Power} onSelect={() => setEnabled(workspace, agent.name, !agent.enabled).catch(toastError)}>
              {agent.enabled ? "Turn off" : "Turn on"}
            </MenuItem>
          </>
        )}
        <MenuItem icon={Copy} onSelect={duplicate}>
          Duplicate
        </MenuItem>
        {path && (
          <MenuItem icon={ClipboardCopy} onSelect={() => copyText(path).catch(toastError)}>
            Copy the path
          </MenuItem>
        )}
        {(document.dirty || base) && <MenuSeparator />}
        {document.dirty && (
          <MenuItem icon={Undo2} danger onSelect={() => setConfirming("discard")}>
            Discard changes…
          </MenuItem>
        )}
        {base && (
          <MenuItem icon={Trash2} danger onSelect={() => setConfirming("delete")}>
            Delete…
          </MenuItem>
        )}
      </Menu>
      {confirming === "discard" && (
        <Confirm
          title="Discard your changes?"
          action="Discard"
          onConfirm={async () => document.discard()}
          onClose={() => setConfirming(undefined)}
        >
          What you have not saved is lost.
        </Confirm>
      )}
      {confirming === "delete" && (
        <Confirm title={`Delete ${title}?`} action="Delete" onConfirm={remove} onClose={() => setConfirming(undefined)}>
          This removes {base?.path}, and cannot be undone.
          {agent?.hides.length ? " The definition that it hides takes its place." : ""}
        </Confirm>
      )}
    </>
  );
}
