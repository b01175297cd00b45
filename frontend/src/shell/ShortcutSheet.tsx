import { Dialog, Scrollable } from "@/ui";
import { Shortcut } from "@/ui/Shortcut";
import { actions, type Command, pageCommands, paletteCommand } from "./commands";
import { closeOverlay } from "./overlay";
import { shortcuts } from "./shortcuts";

type Line = Pick<Command, "title" | "shortcuts">;

const sections: Record<string, Line[]> = {
  General: [paletteCommand, ...actions.filter((command) => command.shortcuts)],
  "In a chat": [
    { title: "Send", shortcuts: ["Enter"] },
    { title: "New line", shortcuts: ["Shift+Enter"] },
    { title: "Earlier and later messages", shortcuts: ["↑", "↓"] },
    { title: "Name an agent or a file", shortcuts: ["@"] },
    { title: "Run a command or a workflow", shortcuts: ["/"] },
    { title: "Go to the waiting approval", shortcuts: [shortcuts.approval] },
    { title: "Stop the turn", shortcuts: ["Esc"] },
  ],
  Pages: pageCommands,
  "In an editor": [
    { title: "Save the agent or workflow", shortcuts: ["Mod+S"] },
    { title: "Read the agents' files again", shortcuts: ["Mod+R"] },
    { title: "Generate, in the agent generator", shortcuts: ["Mod+Enter"] },
  ],
};

export function ShortcutSheet() {
  return (
    <Dialog wide title="Keyboard shortcuts" onClose={closeOverlay}>
      <Scrollable className="grid min-h-0 grid-cols-2 gap-x-10 gap-y-3 px-4 py-3 outline-none">
        {Object.entries(sections).map(([heading, lines]) => (
          <section key={heading}>
            <h3 className="text-xs font-medium text-muted">{heading}</h3>
            <dl>
              {lines.map(({ title, shortcuts }) => (
                <div key={title} className="flex items-center justify-between gap-4 py-0.5">
                  <dt>{title}</dt>
                  <dd className="flex gap-3">
                    {shortcuts?.map((keys) => (
                      <Shortcut key={keys} keys={keys} />
                    ))}
                  </dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </Scrollable>
    </Dialog>
  );
}
