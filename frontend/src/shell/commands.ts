import {
  ChartNoAxesGantt,
  Command as CommandKey,
  Download,
  EyeOff,
  FileDiff,
  FilePlus,
  FolderOpen,
  Keyboard,
  type LucideIcon,
  PanelRight,
  RefreshCw,
  Search,
  Sparkles,
  SquarePen,
  Workflow,
} from "lucide-react";
import { showTab, togglePanel } from "@/features/activity/panel";
import { generateAgent, newAgent } from "@/features/agents/open";
import { reloadAgents } from "@/features/agents/reload";
import { exportChat } from "@/features/chat/actions";
import { focusChatSearch } from "@/features/chat/ChatSearch";
import { createWorkflow } from "@/features/workflows/workbench";
import { chooseFolder } from "@/features/workspace/FolderChoice";
import { enterWorkspace } from "@/features/workspace/recents";
import { openPage, type PageId, type Place, startChat, useNavigation } from "./navigation";
import { useOverlay } from "./overlay";
import { pages } from "./pages";
import { shortcuts } from "./shortcuts";

export type Command = {
  /** The window's native menus name a command by this. */
  id: string;
  title: string;
  icon: LucideIcon;
  shortcuts?: string[];
  /** Other words by which the palette finds it. */
  keywords?: string;
  /** Without this, it is offered everywhere. */
  when?: (place: Place) => unknown;
  run: (argument?: string) => unknown;
};

const place = useNavigation.getState;
const inFolder = ({ workspace }: Place) => workspace;
const onChatPage = ({ page, workspace }: Place) => page === "chats" && workspace;
const inChat = ({ page, chatId }: Place) => page === "chats" && chatId;

export const actions: Command[] = [
  { id: "new-chat", title: "New chat", icon: SquarePen, shortcuts: [shortcuts.newChat], run: () => startChat() },
  {
    id: "new-incognito-chat",
    title: "New incognito chat",
    icon: EyeOff,
    shortcuts: ["Mod+Shift+N"],
    keywords: "private",
    run: () => startChat("", { incognito: true }),
  },
  {
    id: "open-folder",
    title: "Open a folder…",
    icon: FolderOpen,
    shortcuts: [shortcuts.openFolder],
    keywords: "workspace project directory",
    run: (path) => (path ? enterWorkspace(path) : chooseFolder()),
  },
  {
    id: "search-chats",
    title: "Search chats",
    icon: Search,
    shortcuts: ["Mod+Shift+F"],
    keywords: "find history",
    when: inFolder,
    run: focusChatSearch,
  },
  {
    id: "toggle-activity",
    title: "Show or hide Activity",
    icon: PanelRight,
    shortcuts: [shortcuts.activity],
    keywords: "toggle panes panel",
    when: onChatPage,
    run: togglePanel,
  },
  {
    id: "show-changes",
    title: "Show this chat's changes",
    icon: FileDiff,
    keywords: "undo apply diff worktree",
    when: inChat,
    run: () => showTab("Changes"),
  },
  {
    id: "show-timeline",
    title: "Show this chat's timeline",
    icon: ChartNoAxesGantt,
    when: inChat,
    run: () => showTab("Timeline"),
  },
  {
    id: "export-chat",
    title: "Export this chat as Markdown",
    icon: Download,
    keywords: "save",
    when: inChat,
    run: () => exportChat(place().chatId ?? ""),
  },
  {
    id: "new-agent",
    title: "New agent",
    icon: FilePlus,
    keywords: "create subagent",
    run: newAgent,
  },
  {
    id: "generate-agent",
    title: "Generate an agent…",
    icon: Sparkles,
    keywords: "create new subagent",
    run: generateAgent,
  },
  { id: "new-workflow", title: "New workflow", icon: Workflow, keywords: "create", run: createWorkflow },
  {
    id: "reload-agents",
    title: "Read agents, skills and plugins again",
    icon: RefreshCw,
    keywords: "reload refresh",
    run: reloadAgents,
  },
  {
    id: "shortcuts",
    title: "Keyboard shortcuts",
    icon: Keyboard,
    shortcuts: ["Mod+/"],
    keywords: "help keys",
    run: () => useOverlay.setState({ open: "shortcuts" }),
  },
];

const pageKeywords: Partial<Record<PageId, string>> = {
  tools: "mcp servers",
  models: "ollama download",
  usage: "audit tokens",
  settings: "preferences permissions hosts",
};

export const pageCommands: Command[] = pages.map(({ id, label, icon }, position) => ({
  id: `page:${id}`,
  title: label,
  icon,
  shortcuts: [...(id === "settings" ? ["Mod+,"] : []), `Mod+${position + 1}`],
  keywords: pageKeywords[id],
  run: () => openPage(id),
}));

export const paletteCommand: Command = {
  id: "palette",
  title: "Command palette",
  icon: CommandKey,
  shortcuts: [shortcuts.palette],
  run: () => useOverlay.setState({ open: "palette" }),
};

/** All that the keys, the palette and the native menus can do. */
export const commands = [paletteCommand, ...actions, ...pageCommands];

export function isOffered({ when }: Command): boolean {
  return !when || Boolean(when(place()));
}
