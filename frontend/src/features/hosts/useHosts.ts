import { useEffect } from "react";
import { create } from "zustand";
import { api, call, type Host, type HostList, type HostModel, type Listing, useFeed, useListing } from "@/api";

/** The hosts that the settings name, the default Ollama first. Listing them contacts none. */
export function useHosts(): Listing<HostList> {
  return useListing(() => call(api.GET("/api/hosts")), { topics: ["settings"] });
}

const askForModels = (name: string) => call(api.GET("/api/hosts/{name}/models", { params: { path: { name } } }));

/** What a host says that it has. The error says why it did not answer. */
export function useHostModels(name: string): Listing<HostModel[]> {
  return useListing(() => askForModels(name), { topics: ["settings"], key: name });
}

/** Shared by all pickers, so that a host is not asked again for each, and a silent one holds up no other. */
const useAnswers = create<Record<string, HostModel[]>>(() => ({}));
const askedAt = new Map<string, number>();

async function refresh(name: string) {
  const models = await askForModels(name).catch(() => []); // Settings shows why
  useAnswers.setState({ [name]: models });
}

/** The models of every host but the default one, under the names that a chat takes. */
export function useOtherModels(): { hosts: Host[]; models: HostModel[]; reload: () => void } {
  const hosts = useHosts().data?.hosts;
  const revision = useFeed((feed) => feed.revisions.settings ?? 0);
  const answers = useAnswers();
  const others = hosts?.filter((host) => !host.default) ?? [];
  useEffect(() => {
    for (const { name, default: isDefault } of hosts ?? []) {
      if (isDefault || askedAt.get(name) === revision) continue;
      askedAt.set(name, revision);
      refresh(name);
    }
  }, [hosts, revision]);
  const models = others.flatMap(({ name }) => (answers[name] ?? []).map((m) => ({ ...m, name: `${name}/${m.name}` })));
  return { hosts: others, models, reload: () => Promise.all(others.map(({ name }) => refresh(name))) };
}
