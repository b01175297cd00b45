import {
  BookMarked,
  Bot,
  Box,
  ChartColumn,
  ListChecks,
  type LucideIcon,
  MessageSquare,
  Plug,
  Settings,
  Workflow,
} from "lucide-react";
import type { ComponentType } from "react";
import { AgentsPage } from "@/features/agents";
import { ChatPage } from "@/features/chat/ChatPage";
import { JobsPage } from "@/features/jobs";
import { MemoryPage } from "@/features/memory";
import { ModelsPage } from "@/features/models";
import { SettingsPage } from "@/features/settings";
import { ToolsPage } from "@/features/tools";
import { UsagePage } from "@/features/usage";
import { WorkflowsPage } from "@/features/workflows";
import type { PageId } from "./navigation";

type PageEntry = { id: PageId; label: string; icon: LucideIcon; component: ComponentType };

/** The pages, in the sidebar's order. The last two are shown at its foot. */
export const pages: PageEntry[] = [
  { id: "chats", label: "Chats", icon: MessageSquare, component: ChatPage },
  { id: "agents", label: "Agents", icon: Bot, component: AgentsPage },
  { id: "workflows", label: "Workflows", icon: Workflow, component: WorkflowsPage },
  { id: "jobs", label: "Jobs", icon: ListChecks, component: JobsPage },
  { id: "tools", label: "Tools", icon: Plug, component: ToolsPage },
  { id: "memory", label: "Memory", icon: BookMarked, component: MemoryPage },
  { id: "models", label: "Models", icon: Box, component: ModelsPage },
  { id: "usage", label: "Usage", icon: ChartColumn, component: UsagePage },
  { id: "settings", label: "Settings", icon: Settings, component: SettingsPage },
];
