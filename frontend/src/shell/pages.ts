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
import { ChatPage } from "@/features/chat/ChatPage";
import { deferred } from "@/ui/deferred";
import type { PageId } from "./navigation";

const AgentsPage = deferred(async () => (await import("@/features/agents/AgentsPage")).AgentsPage);
const JobsPage = deferred(async () => (await import("@/features/jobs/JobsPage")).JobsPage);
const MemoryPage = deferred(async () => (await import("@/features/memory/MemoryPage")).MemoryPage);
const ModelsPage = deferred(async () => (await import("@/features/models/ModelsPage")).ModelsPage);
const SettingsPage = deferred(async () => (await import("@/features/settings/SettingsPage")).SettingsPage);
const ToolsPage = deferred(async () => (await import("@/features/tools/ToolsPage")).ToolsPage);
const UsagePage = deferred(async () => (await import("@/features/usage/UsagePage")).UsagePage);
const WorkflowsPage = deferred(async () => (await import("@/features/workflows/WorkflowsPage")).WorkflowsPage);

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
