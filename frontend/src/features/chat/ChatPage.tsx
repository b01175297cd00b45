import { EyeOff, PanelRight } from "lucide-react";
import { useEffect, useState } from "react";
import { useNavigation } from "@/shell/navigation";
import { shortcuts } from "@/shell/shortcuts";
import { FileViewer } from "@/transcript/FileViewer";
import { formatTokens } from "@/transcript/format";
import { outcomes } from "@/transcript/RunStatus";
import { Badge, IconButton, Meter, PageHeader, shortcutLabel } from "@/ui";
import { ActivityPanel } from "../activity/ActivityPanel";
import { resetPanel, togglePanel, usePanelLayout } from "../activity/panel";
import { ApprovalDock } from "../approvals/ApprovalDock";
import { Composer } from "../composer/Composer";
import { NoWorkspace } from "../workspace/WorkspacePicker";
import { EmptyChat } from "./EmptyChat";
import { RunningCommands } from "./RunningCommands";
import { SandboxNotice } from "./SandboxNotice";
import { Transcript } from "./Transcript";
import { UndoOffer } from "./UndoOffer";
import { leadOf, useChat } from "./useChat";

export function ChatPage() {
  const { workspace, chatId, incognito } = useNavigation();
  const title = useChat(({ chat }) => chat.title);
  const panel = usePanelLayout();
  const [sends, setSends] = useState(0);
  useEffect(resetPanel, [chatId]);

  if (!workspace) return <NoWorkspace />;
  return (
    <div data-panel={panel} className="relative flex min-w-0 flex-1">
      <div className="flex min-w-0 flex-1 flex-col">
        <PageHeader title={chatId && title === undefined ? "" : title || "New chat"}>
          {incognito && (
            <Badge>
              <EyeOff />
              Incognito
            </Badge>
          )}
          <ContextMeter />
          <TurnAnnouncer />
          <IconButton
            icon={PanelRight}
            label={`Activity (${shortcutLabel(shortcuts.activity)})`}
            aria-expanded={panel !== "closed"}
            onClick={togglePanel}
          />
        </PageHeader>
        {chatId ? <Transcript key={chatId} chatId={chatId} sends={sends} /> : <EmptyChat />}
        <div className="chat-column flex min-h-0 flex-col gap-2 pb-4.5">
          <SandboxNotice />
          {chatId && <UndoOffer chatId={chatId} />}
          <RunningCommands />
          {chatId && <ApprovalDock chatId={chatId} />}
          <Composer onSend={() => setSends(sends + 1)} />
        </div>
      </div>
      {panel !== "closed" && <ActivityPanel overlay={panel === "over"} />}
      <FileViewer workspace={workspace} />
    </div>
  );
}

/** Tells a screen reader when a turn starts and how it ends, without reading out each word as it streams. */
function TurnAnnouncer() {
  const status = useChat((chat) => leadOf(chat)?.status);
  return (
    <span aria-live="polite" className="sr-only">
      {status && `Turn: ${outcomes[status].label}`}
    </span>
  );
}

function ContextMeter() {
  const used = useChat((chat) => leadOf(chat)?.context_used) ?? 0;
  const size = useChat((chat) => leadOf(chat)?.runtime.window);
  if (!used || !size) return null;
  return (
    <span
      title="How much of the model's context this chat fills, in tokens"
      className="flex items-center gap-2 text-xs text-muted"
    >
      <Meter
        label="Context used"
        value={used}
        max={size}
        tone={used / size > 0.85 ? "accent" : "muted"}
        className="w-13.5"
      />
      {formatTokens(used)} of {formatTokens(size)}
    </span>
  );
}
