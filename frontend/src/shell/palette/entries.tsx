import { Box, EyeOff, Folder, MessageSquare, Pencil, TextSearch, Workflow } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { api, type Chat, call, useListing } from "@/api";
import { openAgent } from "@/features/agents/open";
import { useAgentListing } from "@/features/agents/useAgentListing";
import { chooseForChat } from "@/features/chat/actions";
import { openHit, useChatHits } from "@/features/chat/ChatSearch";
import { dayLabel } from "@/features/chat/days";
import { isSameModel } from "@/features/chat/ModelMenu";
import { useChatChoices } from "@/features/chat/useChatChoices";
import { modes } from "@/features/composer/ModePicker";
import { useWorkflows } from "@/features/workflows/useWorkflows";
import { keyOf, openWorkflow } from "@/features/workflows/workbench";
import { enterWorkspace, folderName, useRecentFolders } from "@/features/workspace/recents";
import { joinFacts } from "@/transcript/format";
import { AgentDot } from "@/ui";
import { useSettled } from "@/ui/useSettled";
import { actions, type Command, isOffered, pageCommands } from "../commands";
import { openChat, useNavigation } from "../navigation";
import { type Ranked, ranker, type Searchable } from "./rank";

export type Entry = Searchable & { id: string; icon: ReactNode; hint?: string; shortcut?: string; run: () => unknown };
export type Group = { heading: string; entries: Entry[] };

const mostInGroup = 12;
const recentChats = 4;

/** What the palette lists for a query. The group with the best match is first, and the engine's search is last. */
export function useGroups(query: string, recent: Chat[]): Group[] {
  const { workspace, chatId, page } = useNavigation();
  const chats = useAllChats(query !== "") ?? recent;
  const rankChats = useMemo(() => ranker(chats), [chats]);
  const foundChats = useMemo(() => {
    const others = rankChats(query).filter(({ item }) => page !== "chats" || item.id !== chatId);
    return others.slice(0, query ? mostInGroup : recentChats);
  }, [rankChats, query, chatId, page]);
  const rankedChats = foundChats.map(({ item, score }) => ({ item: chatEntry(item, workspace), score }));

  const rank = (entries: Entry[]) => ranker(entries)(query);
  const found: Record<string, Ranked<Entry>[]> = {
    "Recent chats": query ? [] : rankedChats,
    Commands: rank(actions.filter(isOffered).map(commandEntry)),
    Pages: rank(pageCommands.map(commandEntry)),
    Agents: rank(useAgentEntries(workspace)),
    Workflows: rank(useWorkflowEntries(workspace)),
    "This chat": rank(useChoiceEntries(page === "chats" && workspace !== "")),
    Folders: rank(useFolderEntries(recent, workspace)),
    Chats: query ? rankedChats : [],
    "In messages": useMessageEntries(workspace, query).map((item) => ({ item, score: 0 })),
  };
  return Object.entries(found)
    .filter(([, ranked]) => ranked.length > 0)
    .sort(([, [a]], [, [b]]) => (b?.score ?? 0) - (a?.score ?? 0))
    .map(([heading, ranked]) => ({ heading, entries: ranked.slice(0, mostInGroup).map(({ item }) => item) }));
}

/** There may be thousands, so they are loaded once, when they are first wanted. */
function useAllChats(wanted: boolean): Chat[] | undefined {
  const [asked, setAsked] = useState(false);
  if (wanted && !asked) setAsked(true);
  return useListing(async () => (asked ? call(api.GET("/api/chats")) : undefined), { key: String(asked) }).data;
}

function commandEntry({ icon: Icon, shortcuts, run, id, title, keywords }: Command): Entry {
  return { id, title, keywords, icon: <Icon />, shortcut: shortcuts?.[0], run: () => run() };
}

function chatEntry(chat: Chat, workspace: string): Entry {
  return {
    id: `chat:${chat.id}`,
    title: chat.title || "New chat",
    icon: chat.incognito ? <EyeOff /> : <MessageSquare />,
    hint: joinFacts(
      chat.state === "needs_you" && "Needs you",
      chat.workspace !== workspace && folderName(chat.workspace),
      dayLabel(new Date(chat.updated_at), new Date()),
    ),
    run: () => openChat(chat),
  };
}

function useAgentEntries(workspace: string): Entry[] {
  const { data } = useAgentListing(workspace);
  const agents = data?.agents ?? [];
  const askable = workspace && data?.enabled ? agents.filter(({ enabled }) => enabled) : [];
  return [
    ...askable.map(({ name, color, description }) => ({
      id: `ask:${name}`,
      title: `Ask ${name}`,
      keywords: `agent @${name}`,
      icon: <AgentDot color={color} />,
      hint: description,
      run: () => useNavigation.setState({ page: "chats", prefill: `@${name} ` }),
    })),
    ...agents.map((agent) => ({
      id: `edit:${agent.name}`,
      title: `Edit ${agent.name}`,
      keywords: "agent",
      icon: <Pencil />,
      run: () => openAgent(agent),
    })),
  ];
}

function useWorkflowEntries(workspace: string): Entry[] {
  return (useWorkflows(workspace).data ?? []).map((workflow) => ({
    id: `workflow:${keyOf(workflow)}`,
    title: workflow.name,
    keywords: "run workflow",
    icon: <Workflow />,
    hint: workflow.description,
    run: () => openWorkflow(workflow),
  }));
}

/** Models and modes are offered only beside the composer, where the change shows. */
function useChoiceEntries(offered: boolean): Entry[] {
  const { models, model, mode: modeInUse } = useChatChoices();
  if (!offered) return [];
  return [
    ...modes.map(({ mode, label, hint, icon: Icon }) => ({
      id: `mode:${mode}`,
      title: `Mode: ${label}`,
      icon: <Icon />,
      hint: joinFacts(mode === modeInUse && "In use", hint),
      run: () => chooseForChat({ mode }),
    })),
    ...models.map(({ name, remote, loaded }) => ({
      id: `model:${name}`,
      title: `Model: ${name}`,
      icon: <Box />,
      hint: joinFacts(
        isSameModel(name, model) && "In use",
        remote && "Remote: your messages leave this computer",
        loaded && "Loaded",
      ),
      run: () => chooseForChat({ model: name }),
    })),
  ];
}

function useFolderEntries(chats: Chat[], workspace: string): Entry[] {
  return useRecentFolders(chats)
    .filter((path) => path !== workspace)
    .map((path) => ({
      id: `folder:${path}`,
      title: folderName(path),
      keywords: "open recent folder",
      icon: <Folder />,
      hint: path,
      run: () => enterWorkspace(path),
    }));
}

/** Hits for an earlier query are left out, so that Enter never opens one of them. */
function useMessageEntries(workspace: string, query: string): Entry[] {
  const { data } = useChatHits(workspace, useSettled(query));
  if (data?.query !== query) return [];
  return data.hits
    .filter(({ excerpt }) => excerpt)
    .map((hit) => ({
      id: `hit:${hit.chat.id}`,
      title: hit.excerpt ?? "",
      icon: <TextSearch />,
      hint: hit.chat.title,
      run: () => openHit(hit),
    }));
}
