import { create } from "zustand";
import { bridge } from "@/api";
import { useWorkspace } from "@/shell/navigation";
import { toastError } from "@/ui";
import { FolderBrowser } from "./FolderBrowser";
import { enterWorkspace } from "./recents";

const useBrowsing = create(() => false);

/** Asks for a folder to work in: with the system's dialog, or in a browser with `FolderChoice`. */
export function chooseFolder() {
  if (!bridge) return useBrowsing.setState(true);
  bridge
    .PickFolder()
    .then((folder) => (folder ? enterWorkspace(folder) : undefined))
    .catch(toastError);
}

export function FolderChoice() {
  const workspace = useWorkspace();
  return useBrowsing() && <FolderBrowser start={workspace} onClose={() => useBrowsing.setState(false)} />;
}
