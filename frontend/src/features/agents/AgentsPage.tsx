import { Blocks, FilePlus, Import, Plus, RefreshCw, Sparkles } from "lucide-react";
import { useMemo } from "react";
import { useShallow } from "zustand/shallow";
import type { Agents } from "@/api";
import { GenerateWizard } from "@/features/generate";
import { useReloadOnFocus } from "@/features/settings/files";
import { useWorkspace } from "@/shell/navigation";
import {
  Button,
  ErrorState,
  LoadingState,
  Menu,
  MenuItem,
  MenuSeparator,
  Page,
  shortcutLabel,
  useAction,
  useShortcut,
} from "@/ui";
import { SideColumn } from "@/ui/SideList";
import { AgentList } from "./AgentList";
import { BrokenDetail } from "./BrokenDetail";
import { Editor } from "./Editor";
import { select, useEdits, useSelection } from "./edits";
import { type Entry, entriesOf, fileName } from "./entries";
import { ImportDialog } from "./ImportDialog";
import { generateAgent, newAgent, showDialog, useDialog } from "./open";
import { PluginsDialog } from "./PluginsDialog";
import { reloadAgents } from "./reload";
import { useAgentListing } from "./useAgentListing";

const reloadShortcut = "Mod+R";

export function AgentsPage() {
  const workspace = useWorkspace();
  const { data, error, reload } = useAgentListing(workspace);
  useReloadOnFocus(reload); // network folders report no changes
  const [forceReload] = useAction(reloadAgents);
  useShortcut(reloadShortcut, forceReload);

  if (data) return <Workbench key={workspace} workspace={workspace} listing={data} onReload={forceReload} />;
  return (
    <Page title="Agents">
      {error ? (
        <ErrorState title="The agents did not load" message={error} onRetry={reload} />
      ) : (
        <LoadingState label="Reading the agents…" />
      )}
    </Page>
  );
}

/** The listed definitions, and the edits whose file is not listed: it is yet to be made, or has gone. */
function useEntries(workspace: string, listing: Agents): Entry[] {
  const edited = useEdits(useShallow((edits) => Object.keys(edits).filter((id) => edits[id]?.workspace === workspace)));
  return useMemo(() => {
    const listed = entriesOf(listing);
    const unlisted = edited
      .filter((id) => !listed.some((entry) => entry.id === id))
      .map((id): Entry => {
        const { base, place } = useEdits.getState()[id] ?? {};
        const source = place ?? (id.startsWith(listing.home_folder) ? "home" : "project");
        return { id, path: base?.path, source, title: base ? fileName(id) : "New agent", summary: "Not saved yet" };
      });
    return [...unlisted, ...listed];
  }, [listing, edited]);
}

function Workbench({ workspace, listing, onReload }: { workspace: string; listing: Agents; onReload: () => void }) {
  const entries = useEntries(workspace, listing);
  const selectedId = useSelection(({ id }) => id);
  const selected = entries.find(({ id }) => id === selectedId) ?? entries[0];
  const { dialog } = useDialog();
  const close = () => showDialog();

  return (
    <div className="flex h-full min-w-0 flex-1">
      <SideColumn title="Agents" actions={<Adding onReload={onReload} />}>
        <AgentList workspace={workspace} listing={listing} entries={entries} selectedId={selected?.id} />
      </SideColumn>
      {selected?.broken && !selected.path ? (
        <BrokenDetail title={selected.title} broken={selected.broken} agents={listing.agents} onRetry={onReload} />
      ) : (
        selected && <Editor key={selected.id} workspace={workspace} entry={selected} listing={listing} />
      )}
      {dialog === "generate" && (
        <GenerateWizard
          onClose={close}
          onSaved={(path) => {
            select(path);
            close();
          }}
        />
      )}
      {dialog === "import" && <ImportDialog workspace={workspace} onClose={close} />}
      {dialog === "plugins" && <PluginsDialog workspace={workspace} onClose={close} />}
    </div>
  );
}

function Adding({ onReload }: { onReload: () => void }) {
  return (
    <>
      <Button icon={Sparkles} onClick={generateAgent}>
        Generate
      </Button>
      <Menu align="end" trigger={<Button icon={Plus} aria-label="Add" className="w-7.5 px-0!" />}>
        <MenuItem icon={FilePlus} onSelect={newAgent}>
          New agent
        </MenuItem>
        <MenuItem icon={Import} hint="From Claude Code, OpenCode or Copilot" onSelect={() => showDialog("import")}>
          Import…
        </MenuItem>
        <MenuItem icon={Blocks} onSelect={() => showDialog("plugins")}>
          Plugins and skills…
        </MenuItem>
        <MenuSeparator />
        <MenuItem icon={RefreshCw} hint={shortcutLabel(reloadShortcut)} onSelect={onReload}>
          Read the files again
        </MenuItem>
      </Menu>
    </>
  );
}
