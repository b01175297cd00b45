import { useEffect } from "react";
import { api, call, type Listing, type ModelOverview, useListing } from "@/api";

// Ollama starts, stops and loads models without telling Drover, so it is also asked from time to time.
const whileRunningMs = 15_000;
const whileDownMs = 3_000;

/** Ollama's state, its models and the downloads, kept current. */
export function useModels(): Listing<ModelOverview> {
  const listing = useListing(() => call(api.GET("/api/models")), { topics: ["models"] });
  const { reload } = listing;
  const running = listing.data?.host.state === "running";
  useEffect(() => {
    const timer = setInterval(reload, running ? whileRunningMs : whileDownMs);
    window.addEventListener("focus", reload);
    return () => {
      clearInterval(timer);
      window.removeEventListener("focus", reload);
    };
  }, [reload, running]);
  return listing;
}

/** Whether a new chat has a model to talk to. */
export function isReady({ host, models, elsewhere, default: name }: ModelOverview): boolean {
  return elsewhere || (host.state === "running" && models.some((model) => model.name === name && model.chat));
}

export function addModel(source: string) {
  return call(api.POST("/api/models", { body: { source } }));
}

/** An empty name leaves the choice to Drover. */
export function chooseDefault(name: string) {
  return call(api.PATCH("/api/settings", { body: { model_name: name } }));
}
