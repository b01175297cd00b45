import clsx from "clsx";
import { ChevronDown, Hand, Trash2 } from "lucide-react";
import { useState } from "react";
import { api, call, useListing, type Workflow } from "@/api";
import { Button, Confirm, IconButton, Menu, MenuItem, toast, useAction, useShortcut } from "@/ui";
import { ViewButton } from "../agents/controls";
import { fileName, shortPath } from "../agents/entries";
import { Source } from "../agents/Source";
import { Graph, StepLabel } from "./Graph";
import { RunForm } from "./RunForm";
import { RunView } from "./RunView";
import { keyOf, setDraft, useWorkbench } from "./workbench";

export function WorkflowEditor({ workspace, saved }: { workspace: string; saved: Workflow }) {
  const key = keyOf(saved);
  const draft = useWorkbench(({ drafts }) => drafts[key]);
  const chatId = useWorkbench(({ chats }) => chats[key]);
  const text = draft?.text ?? saved.text;
  const checked = useListing(() => call(api.POST("/api/workflows/check", { body: { workspace, text } })), {
    topics: ["agents"],
    query: text,
  }).data;
  const { flaws, steps } = draft || !saved.source ? (checked ?? saved) : saved;
  const [deleting, setDeleting] = useState(false);
  // A narrow window has room for one half at a time.
  const [half, setHalf] = useState(draft || !saved.source || saved.flaws.length > 0 ? "Source" : "Steps");
  const own = saved.source === "project" || saved.source === "home";

  const [save, saving] = useAction(async (source?: "project" | "home") => {
    const where = source ? { source } : { path: saved.path, was: draft?.was };
    const path = await call(api.PUT("/api/workflows", { body: { workspace, text, ...where } }));
    setDraft(key);
    useWorkbench.setState({ selected: path });
    toast(`Saved ${fileName(path)}.`);
  });
  useShortcut("Mod+S", own && draft ? () => save() : undefined);

  async function remove() {
    await call(api.DELETE("/api/workflows", { params: { query: { workspace, path: saved.path } } }));
    setDraft(key);
  }

  return (
    <div className="flex min-w-0 flex-1 flex-col">
      <header className="flex h-[46px] shrink-0 items-center gap-2 border-b px-4">
        <h2 dir="auto" className="truncate font-semibold">
          {saved.name}
        </h2>
        <span title={saved.path} className="min-w-0 flex-1 truncate font-mono text-xs text-muted">
          {saved.path ? shortPath(saved.path, workspace) : saved.source && "built in"}
        </span>
        {own && <IconButton icon={Trash2} label="Delete" onClick={() => setDeleting(true)} />}
        {["Steps", "Source"].map((option) => (
          <ViewButton key={option} aria-pressed={half === option} onClick={() => setHalf(option)} className="xl:hidden">
            {option}
          </ViewButton>
        ))}
        {draft && <Button onClick={() => setDraft(key)}>Revert</Button>}
        {own ? (
          <Button variant="primary" disabled={!draft} busy={saving} onClick={() => save()}>
            Save
          </Button>
        ) : (
          <Menu
            align="end"
            trigger={
              <Button variant={draft || !saved.source ? "primary" : "secondary"} busy={saving}>
                {saved.source ? "Save a copy" : "Save"}
                <ChevronDown />
              </Button>
            }
          >
            {workspace && <MenuItem onSelect={() => save("project")}>For this project</MenuItem>}
            <MenuItem onSelect={() => save("home")}>For all my projects</MenuItem>
          </Menu>
        )}
      </header>
      <div className="flex min-h-0 flex-1">
        <div className={clsx("flex min-w-0 flex-1 flex-col xl:border-r", half !== "Source" && "max-xl:hidden")}>
          <Source
            label="The workflow's YAML"
            language="yaml"
            value={text}
            flaws={flaws}
            onChange={(next) =>
              setDraft(key, next === saved.text ? undefined : { text: next, was: draft?.was ?? saved.text })
            }
          />
        </div>
        <div
          className={clsx(
            "flex min-w-0 flex-col gap-3 overflow-y-auto p-4 max-xl:flex-1 xl:w-105 xl:bg-sidebar",
            half !== "Steps" && "max-xl:hidden",
          )}
        >
          <RunForm workspace={workspace} workflow={saved} unsaved={Boolean(draft) || !saved.source} />
          {chatId && !draft ? (
            <RunView key={chatId} chatId={chatId} workflow={key} />
          ) : (
            <Graph steps={steps}>
              {({ id, agent, gate }) => (
                <div className="flex min-w-0 flex-1 items-center gap-1 rounded-lg border bg-card px-2.5">
                  <StepLabel id={id} detail={agent} />
                  {gate && <Hand role="img" aria-label="Waits for you" className="text-accent" />}
                </div>
              )}
            </Graph>
          )}
        </div>
      </div>
      {deleting && (
        <Confirm title={`Delete ${saved.name}?`} action="Delete" onConfirm={remove} onClose={() => setDeleting(false)}>
          {saved.path} is erased. Runs that have begun go on.
        </Confirm>
      )}
    </div>
  );
}
