import { Ban, Check, Plus, X } from "lucide-react";
import { api, call, type Draft, useListing } from "@/api";
import { Badge, Button, IconButton, Menu, MenuItem } from "@/ui";
import { editDraft } from "./session";

type ToolsProps = {
  draft: Draft;
  /** The draft that this one was refined from. */
  before?: Draft;
  writing: boolean;
};

const has = (draft: Draft, name: string) => draft.tools.some(({ tool }) => tool === name);

/** The tools that a draft gets and those that it was refused, each with its reason. */
export function Tools({ draft, before, writing }: ToolsProps) {
  const { data } = useListing(() => call(api.GET("/api/agents")));

  const add = (name: string) =>
    editDraft({
      tools: [...draft.tools, { tool: name, reason: "You added it." }],
      withheld: draft.withheld.filter(({ tool }) => tool !== name),
    });
  const remove = (name: string) => editDraft({ tools: draft.tools.filter(({ tool }) => tool !== name) });

  return (
    <section aria-label="Tools" className="flex flex-col gap-1">
      <div className="flex items-center gap-2">
        <h3 className="flex-1 font-medium">Tools</h3>
        <Menu
          trigger={
            <Button size="sm" variant="ghost" icon={Plus} disabled={writing || !data}>
              Add a tool
            </Button>
          }
        >
          {data?.tools
            .filter(({ name }) => !has(draft, name))
            .map(({ name, description }) => (
              <MenuItem key={name} hint={description} onSelect={() => add(name)}>
                {name}
              </MenuItem>
            ))}
        </Menu>
      </div>
      <ul className="rounded-lg border bg-card px-3 py-1.5 *:flex *:min-h-6 *:items-center *:gap-2">
        {draft.tools.map(({ tool, reason }) => (
          <li key={tool}>
            <Check className="text-good" />
            <code className="w-26 shrink-0 text-xs">{tool}</code>
            <span className="min-w-0 flex-1 wrap-anywhere text-muted">{reason}</span>
            {before && !has(before, tool) && <Badge tone="accent">New</Badge>}
            <IconButton icon={X} label={`Remove ${tool}`} disabled={writing} onClick={() => remove(tool)} />
          </li>
        ))}
        {draft.tools.length === 0 && (
          <li className="text-muted">{writing && !draft.name ? "Not chosen yet." : "None. It can only reply."}</li>
        )}
        {draft.withheld.map(({ tool, reason }) => (
          <li key={tool} className="text-muted">
            <Ban />
            <code className="w-26 shrink-0 text-xs line-through">{tool}</code>
            <span className="min-w-0 flex-1 wrap-anywhere">{reason}</span>
            <IconButton icon={Plus} label={`Allow ${tool}`} disabled={writing} onClick={() => add(tool)} />
          </li>
        ))}
      </ul>
    </section>
  );
}
