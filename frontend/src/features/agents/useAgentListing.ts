import { type Agents, api, call, type Listing, useListing } from "@/api";

/** A workspace's agents, kept current as their files change. */
export function useAgentListing(workspace: string): Listing<Agents> {
  return useListing(() => call(api.GET("/api/agents", { params: { query: { workspace } } })), {
    topics: ["agents", "settings"],
    key: workspace,
  });
}

export function setEnabled(workspace: string, name: string, enabled: boolean) {
  return call(api.PATCH("/api/agents/override", { body: { workspace, name, enabled } }));
}
