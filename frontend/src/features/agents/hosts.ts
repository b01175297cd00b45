import { api, call, useListing } from "@/api";

export function useHosts() {
  return useListing(() => call(api.GET("/api/hosts")), { topics: ["settings"] });
}

export function useHostModels(name: string) {
  return useListing(() => call(api.GET("/api/hosts/{name}/models", { params: { path: { name } } })), { key: name });
}
