import clsx from "clsx";
import type { ModelOverview } from "@/api";
import { useModels } from "@/features/models";
import { joinFacts } from "@/transcript/format";
import { openPage } from "./navigation";

const troubles = { stopped: "not running", not_installed: "not installed", unreachable: "unreachable" };

function describe({ host, models }: ModelOverview): string {
  if (host.state !== "running") return joinFacts(host.name, troubles[host.state]);
  const loaded = models.find((model) => model.loaded);
  return joinFacts(host.name, loaded ? `${loaded.name} loaded` : models.length > 0 ? "ready" : "no model");
}

export function HostStatus() {
  const { data, error } = useModels();
  if (!data && !error) return <div className="h-7.5" />;
  const healthy = !error && data?.host.state === "running";
  const text = data && !error ? describe(data) : "Ollama · unknown";
  return (
    <button
      type="button"
      title={error ?? text}
      onClick={() => openPage("models")}
      className="sidebar-row text-xs text-muted"
    >
      <span className={clsx("mx-0.75 size-2 shrink-0 rounded-full", healthy ? "bg-good" : "bg-bad")} />
      <span className="truncate">{text}</span>
    </button>
  );
}
