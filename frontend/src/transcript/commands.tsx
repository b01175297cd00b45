import { ExternalLink, Square } from "lucide-react";
import { api, type Command, call, openLink, useFeed, useListing } from "@/api";
import { Button, Tooltip, toastError, useAction } from "@/ui";
import { FollowScroll } from "./FollowScroll";

function usePath(command: Command) {
  return { chat: useFeed(({ chat }) => chat?.chat.id) ?? "", call: command.call };
}

/** What can be done about a command: leave it running while its call waits, and later open or stop it. */
export function CommandActions({ command }: { command: Command }) {
  const params = { path: usePath(command) };
  const [leave, leaving] = useAction(() => call(api.POST("/api/chats/{chat}/commands/{call}/leave", { params })));
  const [stop, stopping] = useAction(() => call(api.POST("/api/chats/{chat}/commands/{call}/stop", { params })));
  const { state, address, subject } = command;
  if (state === "ended") return null;
  if (state === "offered") {
    return (
      <Tooltip text="The agent goes on, and the command runs until you stop it.">
        <Button size="sm" busy={leaving} onClick={leave}>
          Leave running
        </Button>
      </Tooltip>
    );
  }
  return (
    <>
      {address && (
        <Button size="sm" variant="ghost" icon={ExternalLink} onClick={() => openLink(address).catch(toastError)}>
          {address.replace(/^\w+:\/\//, "")}
        </Button>
      )}
      <Button size="sm" icon={Square} busy={stopping} aria-label={`Stop ${subject}`} onClick={stop}>
        Stop
      </Button>
    </>
  );
}

/** The output of a command that was left running, as it grows. */
export function CommandOutput({ command, className }: { command: Command; className: string }) {
  const params = { path: usePath(command) };
  const { data, error } = useListing(() => call(api.GET("/api/chats/{chat}/commands/{call}/output", { params })), {
    key: command.call,
    query: String(command.version),
  });
  return (
    <FollowScroll label={`Output of ${command.subject}`} className={className}>
      <pre className="px-3 py-2 text-xs wrap-anywhere whitespace-pre-wrap [tab-size:4]">
        {error ?? ((data?.text ?? command.tail) || "No output yet.")}
      </pre>
    </FollowScroll>
  );
}

export function RunningDot() {
  return <span className="m-0.75 block size-2 shrink-0 rounded-full bg-good" />;
}
