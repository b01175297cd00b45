import { type MouseEvent, useRef, useState } from "react";
import { type Answer, type Approval, api, call } from "@/api";
import { shortcuts } from "@/shell/shortcuts";
import { Diff, DiffStat } from "@/transcript/Diff";
import { revealHidden } from "@/transcript/revealHidden";
import { AgentDot, Badge, Button, LineForm, Scrollable, shortcutLabel, Tooltip, useAction, useShortcut } from "@/ui";
import { useChat } from "../chat/useChat";
import { focusComposer } from "../composer/focus";
import { MarkList } from "./MarkList";

/** The oldest call that waits for the user, from any run of the chat. It never takes the focus by itself. */
export function ApprovalDock({ chatId }: { chatId: string }) {
  const approvals = useChat((chat) => chat.approvals) ?? [];
  const [approval] = approvals;
  return approval && <Request key={approval.id} chatId={chatId} approval={approval} waiting={approvals.length} />;
}

function Request({ chatId, approval, waiting }: { chatId: string; approval: Approval; waiting: number }) {
  const { id, agent, color, verb, reason, diff, grant, stands, marks } = approval;
  const subject = revealHidden(approval.subject);
  const [denying, setDenying] = useState(false);
  const [reading, setReading] = useState(marks?.tools.filter((tool) => tool.reading).map((tool) => tool.name) ?? []);
  const allowButton = useRef<HTMLButtonElement>(null);
  useShortcut(shortcuts.approval, () => allowButton.current?.focus());

  async function answer(body: Answer) {
    const path = { chat: chatId, approval: id };
    await call(api.POST("/api/chats/{chat}/approvals/{approval}", { params: { path }, body }));
    focusComposer();
  }

  const [decide, busy] = useAction(answer);
  // The second half of a double click would otherwise allow the next request unseen.
  const allow = (decision: Answer["decision"]) => (event: MouseEvent) =>
    event.detail < 2 && decide({ decision, reading });
  const subjectFitsInline = subject.length <= 60 && !subject.includes("\n");
  const [label, meaning] = marks
    ? ["Save and go on", "You can change this on the Tools page."]
    : stands
      ? ["Allow in this project", "It holds until you revoke it in Settings."]
      : ["Allow", "Allow this once."];

  return (
    <section
      aria-label="Approval"
      className="flex min-h-0 flex-col divide-y overflow-hidden rounded-lg border border-accent bg-card"
    >
      <div className="flex shrink-0 items-center gap-2 px-3.5 py-2.5">
        <AgentDot color={color} />
        <p role="alert" className="min-w-0 flex-1 wrap-anywhere">
          <b className="font-semibold">{agent === "lead" ? "Drover" : agent}</b>{" "}
          {marks ? `is the first to use the MCP server ${marks.server}` : `wants to ${verb}`}{" "}
          {!marks && subject && subjectFitsInline && (
            <code className="inline-code text-xs whitespace-pre-wrap">{subject}</code>
          )}
        </p>
        {waiting > 1 && <Badge tone="accent">1 of {waiting}</Badge>}
        {diff && <DiffStat diff={diff} />}
      </div>
      {marks && (
        <Scrollable className="max-h-[36vh] min-h-0">
          <MarkList tools={marks.tools} reading={reading} onChange={setReading} />
        </Scrollable>
      )}
      {!marks && (diff || reason || !subjectFitsInline) && (
        <Scrollable className="max-h-[36vh] min-h-0 divide-y">
          {!subjectFitsInline && <pre className="px-3.5 py-2 text-xs wrap-anywhere whitespace-pre-wrap">{subject}</pre>}
          {reason && <p className="px-3.5 py-2 wrap-anywhere whitespace-pre-wrap text-muted">{reason}</p>}
          {diff && <Diff diff={diff} />}
        </Scrollable>
      )}
      <div className="flex shrink-0 flex-wrap items-center gap-2 px-3.5 py-2.5">
        {denying ? (
          <LineForm
            autoFocus
            aria-label="Reason"
            placeholder="Say why, or what to do instead (optional)"
            maxLength={4000}
            onSubmit={(text) => answer({ decision: "deny", reason: text })}
            onCancel={() => setDenying(false)}
          >
            <Button type="submit" variant="danger">
              Deny
            </Button>
            <Button onClick={() => setDenying(false)}>Back</Button>
          </LineForm>
        ) : (
          <>
            <Tooltip text={`${meaning} ${shortcutLabel(shortcuts.approval)} comes here.`}>
              <Button ref={allowButton} variant="primary" disabled={busy} onClick={allow("once")}>
                {label}
              </Button>
            </Tooltip>
            {grant && !stands && (
              <>
                <Button disabled={busy} onClick={allow("chat")} className="max-w-full">
                  <span className="truncate">Allow {grant} in this chat</span>
                </Button>
                <Button
                  disabled={busy}
                  onClick={allow("project")}
                  title={`Allow ${grant} in every chat of this project`}
                >
                  Always in this project
                </Button>
              </>
            )}
            <Button className="ml-auto" disabled={busy} onClick={() => setDenying(true)}>
              Deny with a reason…
            </Button>
          </>
        )}
      </div>
    </section>
  );
}
