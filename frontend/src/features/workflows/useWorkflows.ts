import { api, call, useListing } from "@/api";
import { useReloadOnFocus } from "../settings/files";

export function useWorkflows(workspace: string) {
  const listing = useListing(() => call(api.GET("/api/workflows", { params: { query: { workspace } } })), {
    topics: ["workflows", "agents"],
    key: workspace,
  });
  useReloadOnFocus(listing.reload);
  return listing;
}
