import { Plus, TriangleAlert, Workflow as WorkflowIcon } from "lucide-react";
import type { Workflow } from "@/api";
import { useWorkspace } from "@/shell/navigation";
import { Button, ErrorState, LoadingState, Page } from "@/ui";
import { SideColumn, SideGroup, SideList, SideRow } from "@/ui/SideList";
import { atLine, groupTitles } from "../agents/entries";
import { useWorkflows } from "./useWorkflows";
import { WorkflowEditor } from "./WorkflowEditor";
import { createWorkflow, keyOf, newWorkflow, openWorkflow, useWorkbench } from "./workbench";

const sources = [undefined, "project", "home", "plugin", "built-in"] as const;

export function WorkflowsPage() {
  const workspace = useWorkspace();
  const { data: workflows, error, reload } = useWorkflows(workspace);
  const { selected, drafts } = useWorkbench();
  if (!workflows) {
    return (
      <Page title="Workflows">
        {error ? (
          <ErrorState title="The workflows did not load" message={error} onRetry={reload} />
        ) : (
          <LoadingState label="Reading the workflows…" />
        )}
      </Page>
    );
  }
  const showsNew = selected === keyOf(newWorkflow) || keyOf(newWorkflow) in drafts;
  const listed = showsNew ? [...workflows, newWorkflow] : workflows;
  const groups = sources
    .map((source) => ({
      title: source ? groupTitles[source] : "New",
      members: listed.filter((workflow) => workflow.source === source),
    }))
    .filter(({ members }) => members.length > 0);
  const current = listed.find((workflow) => keyOf(workflow) === selected) ?? groups[0]?.members[0] ?? newWorkflow;
  const adding = <Button icon={Plus} aria-label="New workflow" className="w-7.5 px-0!" onClick={createWorkflow} />;
  return (
    <>
      <SideColumn title="Workflows" actions={adding}>
        <SideList aria-label="Workflows">
          {groups.map(({ title, members }) => (
            <SideGroup key={title} title={title}>
              {members.map((workflow) => (
                <Row key={keyOf(workflow)} workflow={workflow} current={workflow === current} />
              ))}
            </SideGroup>
          ))}
        </SideList>
      </SideColumn>
      <WorkflowEditor key={keyOf(current)} workspace={workspace} saved={current} />
    </>
  );
}

function Row({ workflow, current }: { workflow: Workflow; current: boolean }) {
  const edited = useWorkbench(({ drafts }) => keyOf(workflow) in drafts);
  const [flaw] = workflow.flaws;
  return (
    <SideRow
      mark={flaw ? <TriangleAlert className="text-bad" /> : <WorkflowIcon className="text-muted" />}
      name={workflow.name}
      summary={workflow.source ? (flaw ? atLine(flaw) : workflow.description) : "Not saved yet"}
      tone={flaw && "bad"}
      status={edited ? "Unsaved" : undefined}
      current={current}
      onClick={() => openWorkflow(workflow)}
    />
  );
}
