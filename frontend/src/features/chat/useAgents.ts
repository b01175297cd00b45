import { type Agent, api, call, useListing } from "@/api";

/** The subagents that can be asked, read again whenever they become `wanted`, since their files may have changed. */
export function useAgents(workspace: string, wanted = true): Agent[] {
  const { data } = useListing(
    async () => (wanted ? call(api.GET("/api/agents", { params: { query: { workspace } } })) : undefined),
    { topics: ["agents", "settings"], key: `${workspace}:${wanted}` },
  );
  return data?.enabled ? data.agents.filter(({ enabled }) => enabled) : [];
}
