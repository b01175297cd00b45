import { PageHeader } from "@/ui";

export function ChatPage() {
  return <PageHeader title="New chat" />;
}
