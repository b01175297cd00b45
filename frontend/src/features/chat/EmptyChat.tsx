import { useNavigation } from "@/shell/navigation";
import { AgentDot } from "@/ui";
import { ImportOffer } from "../agents/ImportOffer";
import { ModelSetup } from "../models";
import { folderName } from "../workspace/recents";
import { useAgents } from "./useAgents";

const agentsShown = 6;

/** A chat before its first message: what is missing, or else who is there to help. */
export function EmptyChat() {
  return (
    <div className="flex min-h-0 flex-1 flex-col overflow-y-auto">
      <div className="chat-column my-auto py-6">
        <ModelSetup>
          <Welcome />
        </ModelSetup>
      </div>
    </div>
  );
}

function Welcome() {
  const { workspace, incognito } = useNavigation();
  const agents = useAgents(workspace).slice(0, agentsShown);
  return (
    <>
      <h2 className="text-xl font-semibold tracking-tight wrap-anywhere">
        What shall we do in <bdi>{folderName(workspace)}</bdi>?
      </h2>
      <p className="mt-1.5 text-base text-muted">
        {incognito
          ? "This chat is kept in memory only, and is gone soon after you close Drover. Files that it changes stay changed."
          : agents.length > 0
            ? "Ask about the code, describe a change, or pick a subagent yourself:"
            : "Ask about the code, or describe a change."}
      </p>
      <ul aria-label="Subagents" className="mt-5 grid grid-cols-2 gap-2">
        {agents.map(({ name, description, color }) => (
          <li key={name}>
            <button
              type="button"
              title={description}
              onClick={() => useNavigation.setState({ prefill: `@${name} ` })}
              className="flex size-full flex-col gap-0.5 rounded-lg border bg-card px-3.5 py-2.5 text-left hover:bg-fill/60"
            >
              <span className="flex max-w-full items-center gap-2 font-semibold">
                <AgentDot color={color} />
                <span className="truncate">{name}</span>
              </span>
              <span dir="auto" className="line-clamp-2 pl-4 text-xs wrap-anywhere text-muted">
                {description}
              </span>
            </button>
          </li>
        ))}
      </ul>
      <div className="mt-4 empty:hidden">
        <ImportOffer />
      </div>
    </>
  );
}
