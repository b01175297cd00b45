import { FolderOpen } from "lucide-react";
import { bridge, type ModelOverview } from "@/api";
import { joinFacts } from "@/transcript/format";
import { Button, Callout, ErrorState, LineForm, LoadingState, Page, useAction } from "@/ui";
import { Section } from "@/ui/Section";
import { HostsSection } from "../hosts";
import { Downloads, noteworthy } from "./Downloads";
import { HostProblem } from "./HostProblem";
import { InstalledModels } from "./InstalledModels";
import { LoadedModels } from "./LoadedModels";
import { Roles } from "./Roles";
import { Suggestions } from "./Suggestions";
import { addModel, chooseDefault, isReady, useModels } from "./useModels";

export function ModelsPage() {
  const { data, error, reload } = useModels();
  const host = data?.host.state === "running" && !error ? data.host : undefined;
  return (
    <Page
      title="Models"
      actions={host && <span className="text-xs text-muted">{joinFacts(`Ollama ${host.version}`, host.address)}</span>}
    >
      {error ? (
        <ErrorState title="The models cannot be listed" message={error} onRetry={reload} />
      ) : !data ? (
        <LoadingState label="Looking for Ollama…" />
      ) : !host ? (
        <HostProblem host={data.host} onRetry={reload} />
      ) : (
        <>
          <UnusableDefault overview={data} />
          <AddModel overview={data} />
          <LoadedModels models={data.models} />
          <InstalledModels overview={data} />
          {data.models.length > 0 && <Roles models={data.models} />}
          <Suggestions overview={data} />
          <HostsSection />
        </>
      )}
    </Page>
  );
}

function UnusableDefault({ overview }: { overview: ModelOverview }) {
  const [add, adding] = useAction(() => addModel(overview.default));
  const [forget] = useAction(() => chooseDefault(""));
  if (!overview.chosen || isReady(overview)) return null;
  const installed = overview.models.some(({ name }) => name === overview.default);
  return (
    <Callout
      actions={
        <>
          {!installed && (
            <Button size="sm" busy={adding} onClick={add}>
              Download it
            </Button>
          )}
          <Button size="sm" onClick={forget}>
            Let Drover choose
          </Button>
        </>
      }
    >
      Your default model, {overview.default}, {installed ? "cannot chat" : "is not installed"}.
    </Callout>
  );
}

function AddModel({ overview }: { overview: ModelOverview }) {
  const [addFolder] = useAction(async () => {
    const folder = await bridge?.PickFolder();
    if (folder) await addModel(folder);
  });
  return (
    <Section title="Add a model" aside="From Ollama's library, Hugging Face, or a GGUF file or folder">
      <div className="flex">
        <LineForm
          aria-label="Model to add"
          placeholder="qwen3.5:9b, hf.co/owner/name or /path/to/model.gguf"
          onSubmit={addModel}
        >
          {bridge && (
            <Button icon={FolderOpen} onClick={addFolder}>
              Folder…
            </Button>
          )}
          <Button type="submit" variant="primary">
            Add
          </Button>
        </LineForm>
      </div>
      <Downloads downloads={noteworthy(overview.downloads)} />
    </Section>
  );
}
