import { Plus, TriangleAlert } from "lucide-react";
import { useWorkspace } from "@/shell/navigation";
import { ErrorState, IconButton, LoadingState, PageHeader } from "@/ui";
import { useWorkflows } from "./useWorkflows";
import { WorkflowEditor } from "./WorkflowEditor";
import { createWorkflow, keyOf, newWorkflow, openWorkflow, useWorkbench } from "./workbench";

export function WorkflowsPage() {
  const workspace = useWorkspace();
  const { data: workflows, error, reload } = useWorkflows(workspace);
  const { selected, drafts } = useWorkbench();
  if (!workflows) {
    if (error) return <ErrorState title="The workflows did not load" message={error} onRetry={reload} />;
    return <LoadingState label="Reading the workflows…" />;
  }
  const showsNew = selected === keyOf(newWorkflow) || keyOf(newWorkflow) in drafts;
  const listed = showsNew ? [...workflows, newWorkflow] : workflows;
  const current = listed.find((workflow) => keyOf(workflow) === selected) ?? listed[0] ?? newWorkflow;
  return (
    <>
      <div className="flex w-44 shrink-0 flex-col border-r xl:w-56">
        <PageHeader title="Workflows">
          <IconButton icon={Plus} label="New workflow" onClick={createWorkflow} />
        </PageHeader>
        <nav aria-label="Workflows" className="flex flex-col gap-0.5 overflow-y-auto p-2">
          {listed.map((workflow) => (
            <button
              key={keyOf(workflow)}
              type="button"
              aria-current={workflow === current ? "page" : undefined}
              onClick={() => openWorkflow(workflow)}
              className="sidebar-row"
            >
              <span className="min-w-0 flex-1 truncate text-left">{workflow.name}</span>
              {keyOf(workflow) in drafts && <span className="text-xs text-muted">edited</span>}
              {workflow.flaws.length > 0 && <TriangleAlert role="img" aria-label="Has flaws" className="text-bad" />}
            </button>
          ))}
        </nav>
      </div>
      <WorkflowEditor key={keyOf(current)} workspace={workspace} saved={current} />
    </>
  );
}
