import { Box, Download } from "lucide-react";
import type { ReactNode } from "react";
import type { ModelOverview } from "@/api";
import { openPage } from "@/shell/navigation";
import { Button, EmptyState, useAction } from "@/ui";
import { Downloads, noteworthy } from "./Downloads";
import { formatBytes, formatMemory } from "./format";
import { HostProblem } from "./HostProblem";
import { addModel, isReady, useModels } from "./useModels";

/** Takes the user from no Ollama to a first model. It shows its children whenever there is nothing to set up. */
export function ModelSetup({ children }: { children?: ReactNode }) {
  const { data, reload } = useModels();
  if (!data || isReady(data)) return children;
  if (data.host.state !== "running") return <HostProblem host={data.host} onRetry={reload} />;
  return <FirstModel overview={data} />;
}

function FirstModel({ overview }: { overview: ModelOverview }) {
  const [add, adding] = useAction(addModel);
  const downloads = noteworthy(overview.downloads);
  const downloading = downloads.some(({ state }) => state === "running");
  const { title, text, name } = offer(overview);
  return (
    <div className="m-auto flex w-full max-w-md flex-col">
      {downloading ? (
        <EmptyState icon={Download} title="Getting your model">
          You can close the window. The download goes on.
        </EmptyState>
      ) : (
        <EmptyState
          icon={Box}
          title={title}
          action={
            <>
              {name && (
                <Button variant="primary" icon={Download} busy={adding} onClick={() => add(name)}>
                  Download {name}
                </Button>
              )}
              <Button onClick={() => openPage("models")}>Choose another</Button>
            </>
          }
        >
          {text}
        </EmptyState>
      )}
      <Downloads downloads={downloads} />
    </div>
  );
}

function offer({ chosen, default: wanted, models, suggestions: [best], host }: ModelOverview) {
  if (chosen && models.some(({ name }) => name === wanted)) {
    return { title: "Your default model cannot chat", text: `${wanted} is made for other work, such as embedding.` };
  }
  if (chosen) {
    return { title: "Your default model is not installed", text: `The settings name ${wanted}.`, name: wanted };
  }
  const memory = formatMemory(host);
  const fit = memory ? `suits this machine (${memory})` : "suits most GPUs";
  return {
    title: "Get your first model",
    text: best && `${best.name} calls tools well and ${fit}. It is a ${formatBytes(best.size)} download.`,
    name: best?.name,
  };
}
