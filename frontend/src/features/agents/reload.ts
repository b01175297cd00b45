import { api, call } from "@/api";
import { useNavigation } from "@/shell/navigation";
import { toast } from "@/ui";

/** Has the engine read every agent, skill and plugin afresh, and says what it found. */
export async function reloadAgents() {
  const { workspace } = useNavigation.getState();
  const { agents, problems } = await call(api.POST("/api/agents/reload", { params: { query: { workspace } } }));
  const broken = problems.length > 0 ? ` ${problems.length} did not load.` : "";
  toast(`Read ${agents.length} agents again.${broken}`);
}
