import { ChevronDown, Hand, Trash2 } from "lucide-react";
import { useRef, useState } from "react";
import { api, call, useListing, type Workflow } from "@/api";
import {
  Badge,
  Button,
  CodeEditor,
  Confirm,
  IconButton,
  Menu,
  MenuItem,
  PageHeader,
  useAction,
  useShortcut,
} from "@/ui";
import type { CodeEditorHandle } from "@/ui/CodeEditor";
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
  const editor = useRef<CodeEditorHandle>(null);
  const [deleting, setDeleting] = useState(false);
  const own = saved.source === "project" || saved.source === "home";

  const [save, saving] = useAction(async (source?: "project" | "home") => {
    const where = source ? { source } : { path: saved.path, was: draft?.was };
    const path = await call(api.PUT("/api/workflows", { body: { workspace, text, ...where } }));
    setDraft(key);
    useWorkbench.setState({ selected: path });
  });
  useShortcut("Mod+S", own && draft ? () => save() : undefined);

  async function remove() {
    await call(api.DELETE("/api/workflows", { params: { query: { workspace, path: saved.path } } }));
    setDraft(key);
  }

  return (
    <div className="flex min-w-0 flex-1 flex-col">
      <PageHeader title={saved.name}>
        {saved.source && <Badge>{saved.source === "home" ? "yours" : saved.source}</Badge>}
        {own && <IconButton icon={Trash2} label="Delete" onClick={() => setDeleting(true)} />}
        {draft && <Button onClick={() => setDraft(key)}>Revert</Button>}
        {own ? (
          <Button variant="primary" disabled={!draft} busy={saving} onClick={() => save()}>
            Save
          </Button>
        ) : (
          <Menu
            trigger={
              <Button busy={saving}>
                {saved.source ? "Save a copy" : "Save"}
                <ChevronDown />
              </Button>
            }
          >
            {workspace && <MenuItem onSelect={() => save("project")}>In this project</MenuItem>}
            <MenuItem onSelect={() => save("home")}>For all my projects</MenuItem>
          </Menu>
        )}
      </PageHeader>
      <div className="flex min-h-0 flex-1 max-xl:flex-col max-xl:overflow-y-auto">
        <div className="flex min-w-0 flex-1 flex-col max-xl:order-2 max-xl:border-t xl:border-r">
          <CodeEditor
            ref={editor}
            label="The workflow's YAML"
            language="yaml"
            numbered
            value={text}
            flawedLines={flaws.map(({ line }) => line)}
            onChange={(next) =>
              setDraft(key, next === saved.text ? undefined : { text: next, was: draft?.was ?? saved.text })
            }
            className="min-h-0 flex-1"
          />
          <ul aria-label="Flaws" aria-live="polite" className="max-h-40 shrink-0 overflow-y-auto border-t empty:hidden">
            {flaws.map(({ line, reason }) => (
              <li key={`${line}${reason}`}>
                <button
                  type="button"
                  onClick={() => editor.current?.goToLine(line)}
                  className="w-full px-4 py-1.5 text-left wrap-anywhere text-bad -outline-offset-2 hover:bg-fill"
                >
                  {line > 0 && `Line ${line}: `}
                  {reason}
                </button>
              </li>
            ))}
          </ul>
        </div>
        <div className="flex shrink-0 flex-col gap-3 p-4 xl:w-105 xl:overflow-y-auto">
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
