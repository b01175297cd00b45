import { create } from "zustand";
import type { Agent } from "@/api";
import { openPage, useNavigation } from "@/shell/navigation";
import { select, startAgent } from "./edits";
import { idOf } from "./entries";

type DialogName = "generate" | "import" | "plugins";

/** The dialog that the Agents page shows, which another page may ask for. */
export const useDialog = create<{ dialog?: DialogName }>(() => ({}));

export function showDialog(dialog?: DialogName) {
  useDialog.setState({ dialog });
}

export function openAgent(agent: Agent) {
  select(idOf(agent));
  openPage("agents");
}

export function newAgent() {
  startAgent(useNavigation.getState().workspace, "project");
  openPage("agents");
}

export function generateAgent() {
  showDialog("generate");
  openPage("agents");
}

useNavigation.subscribe(({ page }) => page !== "agents" && showDialog());
