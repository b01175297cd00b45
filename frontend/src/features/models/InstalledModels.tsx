import { Cloud, Trash2 } from "lucide-react";
import { useState } from "react";
import { api, call, type InstalledModel, type ModelOverview, type Progress } from "@/api";
import { formatTokens, joinFacts } from "@/transcript/format";
import { Badge, Button, Confirm, IconButton, useAction } from "@/ui";
import { Row, Rows, Section } from "@/ui/Section";
import { CheckFindings, CheckProgress, isRunning, startCheck, useChecks } from "./Check";
import { formatBytes, formatParameters } from "./format";
import { chooseDefault } from "./useModels";

export function InstalledModels({ overview }: { overview: ModelOverview }) {
  const { models, chosen } = overview;
  const [removing, setRemoving] = useState<InstalledModel>();
  const [choose] = useAction(chooseDefault);
  const [check] = useAction(startCheck);
  const checks = useChecks();
  const progressOf = ({ name }: InstalledModel) => checks.find(({ model }) => model === name);
  const total = models.reduce((sum, { size }) => sum + size, 0);

  async function remove({ name }: InstalledModel) {
    await call(api.DELETE("/api/models", { params: { query: { name } } }));
    if (chosen && name === overview.default) await chooseDefault("");
  }

  return (
    <Section title="Installed" aside={models.length > 0 && `${formatBytes(total)} on disk`}>
      {models.length === 0 ? (
        <p className="rounded-lg border border-dashed px-3.5 py-5 text-center text-muted">
          No models yet. Download one of the suggestions below.
        </p>
      ) : (
        <Rows>
          {models.map((model) => (
            <Row
              key={model.name}
              name={model.name}
              badges={<Badges model={model} isDefault={model.name === overview.default} />}
              below={checkOf(model, progressOf(model))}
              actions={
                <>
                  {model.chat && model.name !== overview.default && (
                    <Button size="sm" onClick={() => choose(model.name)}>
                      Make default
                    </Button>
                  )}
                  {chosen && model.name === overview.default && (
                    <Button size="sm" variant="ghost" onClick={() => choose("")}>
                      Let Drover choose
                    </Button>
                  )}
                  {model.chat && (
                    <Button
                      size="sm"
                      title="Try for about a minute whether it can call tools, delegate and edit"
                      disabled={isRunning(progressOf(model))}
                      onClick={() => check(model.name)}
                    >
                      {model.check ? "Check again" : "Check"}
                    </Button>
                  )}
                  <IconButton icon={Trash2} label={`Remove ${model.name}`} onClick={() => setRemoving(model)} />
                </>
              }
            >
              {facts(model)}
            </Row>
          ))}
        </Rows>
      )}
      {removing && (
        <Confirm
          title={`Remove ${removing.name}?`}
          action="Remove"
          onConfirm={() => remove(removing)}
          onClose={() => setRemoving(undefined)}
        >
          It is deleted from Ollama, so other programs that use it lose it too. Your chats are kept.
          {removing.name === overview.default && " Drover then picks another model for new chats."}
        </Confirm>
      )}
    </Section>
  );
}

function checkOf({ check }: InstalledModel, progress?: Progress) {
  return progress ? <CheckProgress progress={progress} /> : check && <CheckFindings result={check} />;
}

function Badges({ model, isDefault }: { model: InstalledModel; isDefault: boolean }) {
  return (
    <>
      {isDefault && <Badge tone="accent">Default</Badge>}
      {model.loaded && <Badge tone="good">Loaded</Badge>}
      {model.remote && (
        <Badge>
          <Cloud />
          {model.cloud ? "Cloud" : "Remote"}
        </Badge>
      )}
    </>
  );
}

function facts(model: InstalledModel): string {
  if (model.cloud) return "Runs at ollama.com, so what you send leaves this machine";
  return joinFacts(
    formatBytes(model.size),
    !!model.parameters && `${formatParameters(model.parameters)} parameters`,
    model.quantization,
    !!model.window && `${formatTokens(model.window)} context`,
    !model.chat && "not for chat",
    model.chat && (model.tools ? "tools" : "guided tool use"),
    model.thinking && "thinking",
    model.vision && "vision",
  );
}
