export { useWorkflows } from "./useWorkflows";
export { WorkflowsPage } from "./WorkflowsPage";
export { createWorkflow, openWorkflow } from "./workbench";
