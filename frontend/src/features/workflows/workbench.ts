import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { Workflow } from "@/api";
import { openPage } from "@/shell/navigation";

/** `was` is the file's text when the edit began. */
type Draft = { text: string; was: string };

/** What the page holds for each workflow. It outlives the page, and the edits outlive the window. */
type Workbench = { selected?: string; drafts: Record<string, Draft>; chats: Record<string, string> };

export const useWorkbench = create<Workbench>()(
  persist(() => ({ drafts: {}, chats: {} }), { name: "drover.workflows", partialize: ({ drafts }) => ({ drafts }) }),
);

export const keyOf = ({ path, source, name }: Workflow) => path ?? `${source}:${name}`;

export function setDraft(key: string, draft?: Draft) {
  useWorkbench.setState(({ drafts: { [key]: _, ...others } }) => ({
    drafts: draft ? { ...others, [key]: draft } : others,
  }));
}

export function openWorkflow(workflow: Workflow) {
  useWorkbench.setState({ selected: keyOf(workflow) });
  openPage("workflows");
}

export function createWorkflow() {
  openWorkflow(newWorkflow);
}

export const newWorkflow: Workflow = {
  name: "New workflow",
  description: "",
  inputs: [],
  steps: [],
  output: "",
  max_concurrency: 0,
  flaws: [],
  text: `name: find-and-fix
description: Find the code behind a problem, then fix it once I agree.
inputs:
  - name: problem
    required: true
steps:
  - id: find
    subagent: explorer
    prompt: Find the code behind this. {{inputs.problem}}
  - id: fix
    subagent: implementer
    depends_on: [find]
    gate: human
    prompt: |
      Fix this. {{inputs.problem}}
      What was found: {{steps.find.output}}
`,
};
