import { FileText } from "lucide-react";
import { api, call, useListing } from "@/api";
import { AgentDot } from "@/ui";
import { useAgents } from "../chat/useAgents";
import { commands, type Trigger } from "./completion";

export type Suggestion = { kind: "command" | "agent" | "file"; value: string; description?: string; color?: string };

export const suggestionsId = "suggestions";
export const suggestionId = (position: number) => `${suggestionsId}-${position}`;

/** What the word at the caret could become: commands and workflows after a slash, and agents and then files after an @. */
export function useSuggestions(workspace: string, trigger: Trigger | undefined): Suggestion[] {
  const mention = trigger?.sign === "@" ? trigger.query : undefined;
  const agents = useAgents(workspace, mention !== undefined);
  const { data: files = [] } = useListing(
    async () =>
      mention === undefined ? [] : call(api.GET("/api/files", { params: { query: { workspace, query: mention } } })),
    { key: workspace, query: mention },
  );
  const typingCommand = trigger?.sign === "/";
  const { data: workflows = [] } = useListing(
    async () => (typingCommand ? call(api.GET("/api/workflows", { params: { query: { workspace } } })) : []),
    { key: `${workspace}:${typingCommand}` },
  );
  if (!trigger) return [];
  const query = trigger.query.toLowerCase();
  if (trigger.sign === "/") {
    return [...commands, ...workflows]
      .filter(({ name }) => name.toLowerCase().startsWith(query))
      .map(({ name, description }) => ({ kind: "command", value: name, description }));
  }
  return [
    ...agents
      .filter(({ name }) => name.toLowerCase().includes(query))
      .map(({ name, description, color }): Suggestion => ({ kind: "agent", value: name, description, color })),
    ...files.map((path): Suggestion => ({ kind: "file", value: path })),
  ];
}

function reveal(element: HTMLElement | null) {
  element?.scrollIntoView({ block: "nearest" });
}

type SuggestionListProps = { suggestions: Suggestion[]; active: number; onPick: (suggestion: Suggestion) => void };

/** Focus stays in the composer, whose keys move through this list. */
export function SuggestionList({ suggestions, active, onPick }: SuggestionListProps) {
  return (
    <div
      id={suggestionsId}
      role="listbox"
      aria-label="Suggestions"
      tabIndex={0}
      className="popup absolute inset-x-0 bottom-full mb-1.5 max-h-61"
    >
      {suggestions.map((suggestion, position) => (
        <div
          key={suggestion.kind + suggestion.value}
          id={suggestionId(position)}
          ref={position === active ? reveal : undefined}
          role="option"
          tabIndex={-1}
          aria-selected={position === active}
          onMouseDown={(event) => {
            event.preventDefault();
            onPick(suggestion);
          }}
          className="popup-row hover:bg-fill/60 aria-selected:bg-fill"
        >
          <span className="flex w-3.5 shrink-0 justify-center text-muted">
            {{ agent: <AgentDot color={suggestion.color} />, file: <FileText />, command: "/" }[suggestion.kind]}
          </span>
          <span className={suggestion.kind === "file" ? "truncate font-mono text-xs" : "truncate font-medium"}>
            {suggestion.value}
          </span>
          <span dir="auto" className="min-w-0 flex-1 text-left truncate text-muted">
            {suggestion.description}
          </span>
        </div>
      ))}
    </div>
  );
}
