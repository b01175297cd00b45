import { useState } from "react";
import type { Command } from "@/api";
import { CommandActions, CommandOutput, RunningDot } from "@/transcript/commands";
import { Scrollable } from "@/ui";
import { useChat } from "./useChat";

/** The commands that were left running. They stay in reach here when their calls have scrolled away or were rewound. */
export function RunningCommands() {
  const running = useChat((chat) => chat.commands)?.filter(({ state }) => state === "running") ?? [];
  if (running.length === 0) return null;
  return (
    <Scrollable role="region" aria-label="Running commands" className="max-h-[32vh] divide-y rounded-lg border bg-card">
      {running.map((command) => (
        <Running key={command.call} command={command} />
      ))}
    </Scrollable>
  );
}

function Running({ command }: { command: Command }) {
  const [open, setOpen] = useState(false);
  return (
    <div className="text-sm">
      <div className="flex items-center gap-1 p-1">
        <button
          type="button"
          title="Show or hide its output"
          aria-expanded={open}
          onClick={() => setOpen(!open)}
          className="flex h-6 min-w-0 flex-1 items-center gap-2 rounded-md px-2 text-left hover:bg-fill"
        >
          <RunningDot />
          Running
          <span className="truncate font-mono text-xs text-muted">{command.subject}</span>
        </button>
        <CommandActions command={command} />
      </div>
      {open && <CommandOutput command={command} className="max-h-[22vh] border-t bg-sidebar" />}
    </div>
  );
}
