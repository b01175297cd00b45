import { ExternalLink, PackageOpen, Play, Power, Unplug } from "lucide-react";
import { api, call, type ModelHost, openLink } from "@/api";
import { openPage } from "@/shell/navigation";
import { Button, EmptyState, useAction } from "@/ui";

/** Says why Ollama cannot be used, and offers the way out. */
export function HostProblem({ host, onRetry }: { host: ModelHost; onRetry: () => void }) {
  const [start, starting] = useAction(() => call(api.POST("/api/ollama/start")).finally(onRetry));
  const [install] = useAction(() => openLink("https://ollama.com/download"));

  switch (host.state) {
    case "not_installed":
      return (
        <EmptyState
          icon={PackageOpen}
          title="Install Ollama to begin"
          action={
            <>
              <Button variant="primary" icon={ExternalLink} onClick={install}>
                Get Ollama
              </Button>
              <Button onClick={() => openPage("settings")}>Use another machine</Button>
            </>
          }
        >
          Drover runs its models with Ollama. This page goes on by itself once it is installed.
        </EmptyState>
      );
    case "stopped":
      return (
        <EmptyState
          icon={Power}
          title="Ollama is not running"
          action={
            <Button variant="primary" icon={Play} busy={starting} onClick={start}>
              Start Ollama
            </Button>
          }
        >
          It is installed, but nothing answers at {host.address}.
        </EmptyState>
      );
    default:
      return (
        <EmptyState
          icon={Unplug}
          title="Ollama cannot be reached"
          action={
            <>
              <Button onClick={onRetry}>Try again</Button>
              <Button onClick={() => openPage("settings")}>Open Settings</Button>
            </>
          }
        >
          <span role="alert">{host.advice?.replaceAll("`", "")}</span>
        </EmptyState>
      );
  }
}
