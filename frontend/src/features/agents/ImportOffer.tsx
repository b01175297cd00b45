import { Import } from "lucide-react";
import { useState } from "react";
import type { Imported, Offer } from "@/api";
import { useWorkspace } from "@/shell/navigation";
import { Button, Callout, Dialog, useAction } from "@/ui";
import { ImportReport, importAgents } from "./ImportDialog";
import { useAgentListing } from "./useAgentListing";

/** Offers to import the open workspace's Claude Code agents, if it has any that Drover does not. */
export function ImportOffer() {
  const workspace = useWorkspace();
  return <OfferOf workspace={workspace} offer={useAgentListing(workspace).data?.offer} />;
}

const declinedKey = (folder: string) => `drover.declined.${folder}`;

export function OfferOf({ workspace, offer }: { workspace: string; offer?: Offer }) {
  const [report, setReport] = useState<Imported[]>();
  const [declined, setDeclined] = useState<string>();
  const [accept, busy] = useAction(
    async () => offer && setReport(await importAgents(workspace, offer.folder, "project")),
  );

  if (report) {
    const close = () => setReport(undefined);
    return (
      <Dialog title="Imported from Claude Code" onClose={close} footer={<Button onClick={close}>Done</Button>}>
        <ImportReport report={report} />
      </Dialog>
    );
  }
  if (!offer) return null;
  // It is offered again when there are other agents to import.
  const names = offer.names.join(", ");
  if (declined === names || localStorage.getItem(declinedKey(offer.folder)) === names) return null;
  const decline = () => {
    localStorage.setItem(declinedKey(offer.folder), names);
    setDeclined(names);
  };
  const actions = (
    <>
      <Button size="sm" variant="primary" busy={busy} onClick={accept}>
        Import
      </Button>
      <Button size="sm" variant="ghost" onClick={decline}>
        No thanks
      </Button>
    </>
  );
  return (
    <Callout tone="accent" icon={Import} actions={actions}>
      <span title={names}>
        This project has {offer.names.length === 1 ? "an agent" : `${offer.names.length} agents`} for Claude Code.
        Drover can use a copy.
      </span>
    </Callout>
  );
}
