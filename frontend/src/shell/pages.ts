import { Box, type LucideIcon, MessageSquare } from "lucide-react";
import type { ComponentType } from "react";
import { ChatPage } from "@/features/chat/ChatPage";
import { ModelsPage } from "@/features/models";
import type { PageId } from "./navigation";

type PageEntry = { id: PageId; label: string; icon: LucideIcon; component: ComponentType };

/** The pages, in the sidebar's order. Settings is shown at its foot. */
export const pages: PageEntry[] = [
  { id: "chats", label: "Chats", icon: MessageSquare, component: ChatPage },
  { id: "models", label: "Models", icon: Box, component: ModelsPage },
];
