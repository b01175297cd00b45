import { type AgentPreview, api, call, type Listing, useListing } from "@/api";
import { AgentDot } from "@/ui";
import { Part } from "./controls";
import { useForm } from "./form";

/** The first request of the reviewed draft, as the engine would build it. There is none while the draft has flaws. */
export function usePreview(): Listing<AgentPreview | undefined> {
  const { draft, review } = useForm();
  const wanted = review.agent && draft.workspace;
  return useListing(async () => (wanted ? call(api.POST("/api/editor/preview", { body: draft })) : undefined), {
    topics: ["agents", "settings", "servers", "models"],
    query: review.text,
  });
}

const colors = ["blue", "teal", "purple", "orange", "pink", "green", "yellow"];
const colorAt = (index: number) => colors[index % colors.length];
const count = (tokens: number) => tokens.toLocaleString("en");

export function ContextUse({ preview: { data, error } }: { preview: Listing<AgentPreview | undefined> }) {
  const { workspace, review } = useForm();
  if (review.written.external_agent) return null; // it builds its own requests
  const missing = workspace ? "Shown once the definition is complete." : "Open a folder to see this.";
  const hint = data?.guided && `${data.model} is guided, so it is told of a tool only at the step that offers it.`;
  return (
    <Part
      title="Context used before it starts"
      error={error ?? data?.problem}
      hint={hint}
      aside={
        data && (
          <span title="An estimate that errs high" className="truncate text-xs text-muted tabular-nums">
            {count(data.tokens)} of {count(data.window)} tokens
          </span>
        )
      }
    >
      <div className="flex h-2 overflow-hidden rounded-full bg-fill">
        {data?.shares.map(({ name, tokens }, index) => (
          <div
            key={name}
            style={{ width: `${(tokens / data.window) * 100}%`, background: `var(--color-${colorAt(index)})` }}
          />
        ))}
      </div>
      <ul className="mt-0.5 flex min-h-4.5 flex-wrap gap-x-3 text-xs text-muted tabular-nums">
        {data?.shares.map(({ name, tokens }, index) => (
          <li key={name} className="flex items-center gap-1.5">
            <AgentDot color={colorAt(index)} />
            {name} {count(tokens)}
          </li>
        ))}
        {!(review.agent && workspace) && <li>{missing}</li>}
      </ul>
    </Part>
  );
}
