import { Download, ExternalLink, Play, Settings } from "lucide-react";
import { useEffect, useEffectEvent, useState } from "react";
import { api, call, type Message, openLink, type Problem } from "@/api";
import { openPage } from "@/shell/navigation";
import { Button, toastError, useAction } from "@/ui";
import { Downloads } from "../models/Downloads";
import { addModel, useModels } from "../models/useModels";
import { resend } from "./actions";
import { isSameModel } from "./ModelMenu";

/** The buttons that cure a turn's problem. Each that can then sends the message again. */
export function Remedies({ chatId, message, problem }: { chatId: string; message: Message; problem: Problem }) {
  const host = useModels().data?.host;
  const [startOllama, starting] = useAction(async () => {
    await call(api.POST("/api/ollama/start"));
    await resend(chatId, message);
  });
  const [install] = useAction(() => openLink("https://ollama.com/download"));
  const [borrowModel, borrowing] = useAction(() => resend(chatId, message, { lead_model: true }));

  switch (problem.code) {
    case "host_down":
      if (!host || host.state === "running") return null;
      if (host.state === "not_installed") {
        return (
          <>
            <Button size="sm" variant="primary" icon={ExternalLink} onClick={install}>
              Get Ollama
            </Button>
            <Button size="sm" onClick={() => openPage("settings")}>
              Use another machine
            </Button>
          </>
        );
      }
      return host.state !== "stopped" ? (
        <OpenSettings />
      ) : (
        <Button size="sm" variant="primary" icon={Play} busy={starting} onClick={startOllama}>
          Start Ollama and retry
        </Button>
      );
    case "model_missing":
      return (
        <>
          {problem.model && (
            <ModelDownload model={problem.model} onDone={() => resend(chatId, message).catch(toastError)} />
          )}
          {problem.agent && (
            <Button size="sm" busy={borrowing} onClick={borrowModel}>
              Use the lead's model
            </Button>
          )}
        </>
      );
    case "no_model":
      return (
        <Button size="sm" variant="primary" icon={Download} onClick={() => openPage("models")}>
          Get a model
        </Button>
      );
    case "settings":
      return <OpenSettings />;
    default:
      return null;
  }
}

function OpenSettings() {
  return (
    <Button size="sm" variant="primary" icon={Settings} onClick={() => openPage("settings")}>
      Open Settings
    </Button>
  );
}

function ModelDownload({ model, onDone }: { model: string; onDone: () => void }) {
  const [requested, setRequested] = useState(false);
  const [start, starting] = useAction(() => addModel(model).then(() => setRequested(true)));
  const overview = useModels().data;
  const download = overview?.downloads.find(({ source, state }) => source === model && state !== "done");
  const arrived = requested && overview?.models.some(({ name }) => isSameModel(name, model));

  const finish = useEffectEvent(onDone);
  useEffect(() => {
    if (arrived) finish();
  }, [arrived]);

  return download ? (
    <div className="w-full">
      <Downloads downloads={[download]} />
    </div>
  ) : (
    <Button size="sm" variant="primary" icon={Download} busy={starting} onClick={start} className="max-w-full">
      <span className="truncate">Download {model}</span>
    </Button>
  );
}
