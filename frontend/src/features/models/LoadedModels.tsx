import { api, call, type InstalledModel, type LoadedModel } from "@/api";
import { formatTokens, joinFacts } from "@/transcript/format";
import { Badge, Button, useAction } from "@/ui";
import { Row, Rows, Section } from "@/ui/Section";
import { formatBytes } from "./format";

export function LoadedModels({ models }: { models: InstalledModel[] }) {
  if (!models.some(({ loaded }) => loaded)) return null;
  return (
    <Section title="In memory" aside="Ollama unloads a model that has been idle for a while">
      <Rows>{models.map(({ name, loaded }) => loaded && <LoadedRow key={name} name={name} loaded={loaded} />)}</Rows>
    </Section>
  );
}

function LoadedRow({ name, loaded: { window, size, spilled } }: { name: string; loaded: LoadedModel }) {
  const [unload, unloading] = useAction(() => call(api.POST("/api/models/unload", { params: { query: { name } } })));
  return (
    <Row
      name={name}
      badges={spilled > 0 && <Badge tone="bad">{spilled}% on the CPU</Badge>}
      actions={
        <Button size="sm" busy={unloading} onClick={unload}>
          Unload
        </Button>
      }
    >
      {joinFacts(`${formatTokens(window)} context`, `${formatBytes(size)} of memory`)}
      {spilled > 0 && (
        <p>It does not fit on the GPU, which slows it. Lower the context window in Settings, or use a smaller model.</p>
      )}
    </Row>
  );
}
