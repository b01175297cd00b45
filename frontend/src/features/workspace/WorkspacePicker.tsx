import { ChevronsUpDown, Folder, FolderOpen } from "lucide-react";
import { useState } from "react";
import { bridge, type Chat } from "@/api";
import { useWorkspace } from "@/shell/navigation";
import { Button, EmptyState, Menu, MenuItem, MenuSeparator, PageHeader, toastError, useAction } from "@/ui";
import { FolderBrowser } from "./FolderBrowser";
import { enterWorkspace, folderName, recentLimit, useRecents } from "./recents";

/** Asks for a folder with the system's dialog, or in a browser with `dialog`, which the caller renders. */
function useFolderChoice() {
  const workspace = useWorkspace();
  const [browsing, setBrowsing] = useState(false);
  const [choose] = useAction(async () => {
    if (!bridge) return setBrowsing(true);
    const folder = await bridge.PickFolder();
    if (folder) await enterWorkspace(folder);
  });
  return { choose, dialog: browsing && <FolderBrowser start={workspace} onClose={() => setBrowsing(false)} /> };
}

export function WorkspacePicker({ chats }: { chats: Chat[] }) {
  const workspace = useWorkspace();
  const { paths } = useRecents();
  const { choose, dialog } = useFolderChoice();
  const recent = [...new Set([...paths, ...chats.map((chat) => chat.workspace)])].slice(0, 2 * recentLimit);
  const waiting = new Set(chats.filter((chat) => chat.state === "needs_you").map((chat) => chat.workspace));
  const name = workspace ? folderName(workspace) : "No folder";
  return (
    <>
      <Menu
        trigger={
          <button type="button" title={workspace} aria-label={`Workspace: ${name}`} className="sidebar-row mb-2 h-8.5">
            <Folder />
            <span className="min-w-0 flex-1 truncate font-semibold">{name}</span>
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
        <MenuItem icon={FolderOpen} onSelect={choose}>
          Open a folder…
        </MenuItem>
      </Menu>
      {dialog}
    </>
  );
}

export function NoWorkspace() {
  const { choose, dialog } = useFolderChoice();
  return (
    <div className="flex flex-1 flex-col">
      <PageHeader title="Welcome to Drover" />
      <EmptyState
        icon={FolderOpen}
        title="Choose a folder to work in"
        action={
          <Button variant="primary" onClick={choose}>
            Open a folder…
          </Button>
        }
      >
        Drover and its subagents read and change files in this folder, and ask before they look anywhere else.
      </EmptyState>
      {dialog}
    </div>
  );
}
