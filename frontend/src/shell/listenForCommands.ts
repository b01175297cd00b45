import { toast } from "@/ui";
import { isShortcut } from "@/ui/keys";
import { type Command, commands, isOffered } from "./commands";
import { closeOverlay, runWithoutOverlay, useOverlay } from "./overlay";

declare global {
  interface WindowEventMap {
    /** Sent by the window's native menus. */
    "drover:command": CustomEvent<{ id: string; argument?: string }>;
  }
}

/** Any other dialog keeps commands out, since leaving its page would lose what was typed into it. */
function perform(command: Command | undefined, argument?: string) {
  const { open } = useOverlay.getState();
  if (!command || !isOffered(command)) return;
  if (!open && document.querySelector("[role=dialog]")) {
    if (argument) toast(`${argument} was not opened. Close this dialog, and try again.`);
    return;
  }
  if (command.id === open) closeOverlay();
  else runWithoutOverlay(() => command.run(argument));
}

function onKey(event: KeyboardEvent) {
  const command = commands.find(({ shortcuts }) => shortcuts?.some((shortcut) => isShortcut(event, shortcut)));
  if (!command) return;
  event.preventDefault();
  perform(command);
}

function onMenu({ detail: { id, argument } }: WindowEventMap["drover:command"]) {
  perform(
    commands.find((command) => command.id === id),
    argument,
  );
}

/** Runs the commands that the keys and the native menus ask for. */
export function listenForCommands() {
  window.addEventListener("keydown", onKey);
  window.addEventListener("drover:command", onMenu);
}
