import { ChevronsUpDown, Folder, FolderOpen } from "lucide-react";
import type { Chat } from "@/api";
import { useWorkspace } from "@/shell/navigation";
import { Button, EmptyState, Menu, MenuItem, MenuSeparator, PageHeader, toastError } from "@/ui";
import { chooseFolder } from "./FolderChoice";
import { enterWorkspace, folderName, useRecentFolders } from "./recents";

export function WorkspacePicker({ chats }: { chats: Chat[] }) {
  const workspace = useWorkspace();
  const recent = useRecentFolders(chats);
  const waiting = new Set(chats.filter((chat) => chat.state === "needs_you").map((chat) => chat.workspace));
  const name = workspace ? folderName(workspace) : "No folder";
  return (
    <Menu
      trigger={
        <button
          type="button"
          title={workspace}
          aria-label={`Workspace: ${name}`}
          className="sidebar-row h-8.5 min-w-0 flex-1"
        >
          <Folder />
          <span dir="auto" className="min-w-0 flex-1 truncate font-semibold">
            {name}
          </span>
          {[...waiting].some((path) => path !== workspace) && <span className="size-2 rounded-full bg-accent" />}
          <ChevronsUpDown className="text-muted" />
        </button>
      }
    >
      {recent.map((path) => (
        <MenuItem
          key={path}
          hint={path}
          checked={path === workspace}
          onSelect={() => enterWorkspace(path).catch(toastError)}
        >
          {folderName(path)}
          {waiting.has(path) && <span className="ml-2 text-xs text-accent">Needs you</span>}
        </MenuItem>
      ))}
      {recent.length > 0 && <MenuSeparator />}
      <MenuItem icon={FolderOpen} onSelect={chooseFolder}>
        Open a folder…
      </MenuItem>
    </Menu>
  );
}

export function NoWorkspace() {
  return (
    <div className="flex flex-1 flex-col">
      <PageHeader title="Welcome to Drover" />
      <EmptyState
        icon={FolderOpen}
        title="Choose a folder to work in"
        action={
          <Button autoFocus variant="primary" onClick={chooseFolder}>
            Open a folder…
          </Button>
        }
      >
        Drover hands your requests to subagents that run on your own Ollama. They work on the files of one folder, and
        ask before they look anywhere else.
      </EmptyState>
    </div>
  );
}
