import { Pencil, Plus, RotateCw, Trash2 } from "lucide-react";
import { useState } from "react";
import { api, call, type Host, type Provider } from "@/api";
import { joinFacts } from "@/transcript/format";
import { Badge, Button, Confirm, IconButton } from "@/ui";
import { counted } from "@/ui/counted";
import { Group } from "@/ui/Section";
import { HostDialog } from "./HostDialog";
import { useHostModels, useHosts } from "./useHosts";

/** The model servers, each with what it answers now. */
export function HostsSection() {
  const { data, error } = useHosts();
  const [editing, setEditing] = useState<{ host?: Host }>();
  const [removing, setRemoving] = useState<string>();
  return (
    <>
      <Group title="Hosts">
        {error && (
          <p role="alert" className="text-bad">
            {error}
          </p>
        )}
        {data?.hosts.map((host) => (
          <HostRow
            key={host.name}
            host={host}
            provider={data.providers.find(({ id }) => id === host.provider)}
            onEdit={() => setEditing({ host })}
            onRemove={() => setRemoving(host.name)}
          />
        ))}
        <div className="flex items-center justify-between gap-6">
          <p className="text-xs text-muted">
            Each host has its own queue, so agents on different hosts work at the same time. One is used only by a chat
            or an agent that names it.
          </p>
          <Button icon={Plus} disabled={!data} onClick={() => setEditing({})}>
            Add a host
          </Button>
        </div>
      </Group>
      {editing && data && <HostDialog host={editing.host} list={data} onClose={() => setEditing(undefined)} />}
      {removing && (
        <Confirm
          title={`Remove ${removing}?`}
          action="Remove"
          onConfirm={() => call(api.DELETE("/api/hosts/{name}", { params: { path: { name: removing } } }))}
          onClose={() => setRemoving(undefined)}
        >
          Chats and agents that name it will need another model. Its key, if it has one, stays where it is.
        </Confirm>
      )}
    </>
  );
}

type HostRowProps = { host: Host; provider?: Provider; onEdit: () => void; onRemove: () => void };

function HostRow({ host, provider, onEdit, onRemove }: HostRowProps) {
  const { data: models, error, reload } = useHostModels(host.name);
  const state = models ? counted(models.length, "model") : "Asking…";
  return (
    <article aria-label={host.name} className="flex items-start gap-1">
      <div className="mr-4 flex min-w-0 flex-1 flex-col gap-1">
        <h3 className="flex items-center gap-2 font-medium">
          <span className="truncate">{host.name}</span>
          {host.default && <Badge>Default</Badge>}
          {host.remote && <Badge tone="accent">Remote</Badge>}
        </h3>
        <p className="text-xs wrap-anywhere text-muted">
          {joinFacts(provider?.label, host.address, counted(host.slots ?? 1, "slot"), !error && state)}
        </p>
        {error && <p className="text-xs wrap-anywhere text-bad">{error}</p>}
      </div>
      {error && <IconButton icon={RotateCw} label={`Ask ${host.name} again`} onClick={reload} />}
      <IconButton icon={Pencil} label={`Edit ${host.name}`} onClick={onEdit} />
      {!host.default && <IconButton icon={Trash2} label={`Remove ${host.name}`} onClick={onRemove} />}
    </article>
  );
}
