import clsx from "clsx";
import type { ModelOverview } from "@/api";
import { useModels } from "@/features/models";
import { openPage } from "./navigation";

const troubles = { stopped: "not running", not_installed: "not installed", unreachable: "unreachable" };

/** The state is apart from what it is said of, so that a long model name cannot push it out of sight. */
function describe({ host, models }: ModelOverview): [subject: string, state: string] {
  if (host.state !== "running") return [`${host.name} ·`, troubles[host.state]];
  const loaded = models.find((model) => model.loaded);
  return loaded ? [loaded.name, "loaded"] : [`${host.name} ·`, models.length > 0 ? "ready" : "no model"];
}

export function HostStatus() {
  const { data, error } = useModels();
  if (!data && !error) return <div className="h-7.5" />;
  const dot = error || data?.host.state !== "running" ? "bg-bad" : data.models.length > 0 ? "bg-good" : "bg-accent";
  const [subject, state] = data && !error ? describe(data) : ["Ollama ·", "unknown"];
  return (
    <button
      type="button"
      title={error ?? `${subject} ${state}`}
      onClick={() => openPage("models")}
      className="sidebar-row text-xs text-muted"
    >
      <span className={clsx("mx-0.75 size-2 shrink-0 rounded-full", dot)} />
      <span className="truncate">{subject}</span> <span className="-ml-1 shrink-0">{state}</span>
    </button>
  );
}
