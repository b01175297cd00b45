import { api, call, type Flaw, useListing } from "@/api";
import { placeOf } from "@/features/settings/files";
import { joinFacts } from "@/transcript/format";
import { Callout, Dialog, Field, LoadingState, Switch, useAction } from "@/ui";
import { counted } from "@/ui/counted";
import { Part } from "./controls";

export function useSkills(workspace: string) {
  return useListing(() => call(api.GET("/api/skills", { params: { query: { workspace } } })), {
    topics: ["agents", "settings"],
  });
}

const some = (count: number, thing: string) => count > 0 && counted(count, thing);

export function PluginsDialog({ workspace, onClose }: { workspace: string; onClose: () => void }) {
  const plugins = useListing(() => call(api.GET("/api/plugins", { params: { query: { workspace } } })), {
    topics: ["agents", "settings"],
  });
  const skills = useSkills(workspace);
  const [turn] = useAction((id: string, enabled: boolean) =>
    call(api.PUT("/api/plugins", { body: { workspace, id, enabled } })),
  );
  return (
    <Dialog title="Plugins and skills" onClose={onClose}>
      <div className="flex flex-col gap-5">
        <Part
          title="Plugins"
          error={plugins.error}
          hint="To add one, put its folder in ~/.drover/plugins. Those of Claude Code and omp are found too."
        >
          {!plugins.data && !plugins.error && <LoadingState label="Looking for plugins…" />}
          {plugins.data?.plugins.length === 0 && <p className="text-muted">None is installed.</p>}
          {plugins.data?.plugins.map((plugin) => (
            <div key={plugin.id} title={plugin.root} className="rounded-lg border bg-card px-3 py-2">
              <Field
                inline
                label={joinFacts(plugin.name, plugin.version)}
                hint={joinFacts(
                  some(plugin.agents, "agent"),
                  some(plugin.skills, "skill"),
                  some(plugin.workflows, "workflow"),
                  plugin.mcp && "MCP servers",
                  plugin.source !== "drover" && `from ${plugin.source === "claude" ? "Claude Code" : "omp"}`,
                  plugin.in_project && "in this project",
                )}
              >
                <Switch checked={plugin.enabled} onCheckedChange={(enabled) => turn(plugin.id, enabled)} />
              </Field>
              <p dir="auto" className="mt-1 text-xs wrap-anywhere empty:hidden">
                {plugin.description}
              </p>
            </div>
          ))}
          <Problems problems={plugins.data?.problems} />
        </Part>
        <Part
          title="Skills"
          error={skills.error}
          hint="To add one, put a folder with a SKILL.md in the project's .drover/skills, or in ~/.drover/skills."
        >
          {skills.data?.skills.length === 0 && <p className="text-muted">None is installed.</p>}
          {skills.data?.skills.map(({ name, description, path }) => (
            <div key={path} title={path} className="py-0.5">
              <div className="truncate">{name}</div>
              <div dir="auto" className="line-clamp-2 text-xs wrap-anywhere text-muted">
                {description}
              </div>
            </div>
          ))}
          <Problems problems={skills.data?.problems} />
        </Part>
      </div>
    </Dialog>
  );
}

function Problems({ problems = [] }: { problems?: Flaw[] }) {
  return (
    problems.length > 0 && <Callout>{problems.map((flaw) => `${placeOf(flaw)}: ${flaw.reason}`).join("\n\n")}</Callout>
  );
}
