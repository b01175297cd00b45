export { AgentsPage } from "./AgentsPage";
export { ImportOffer } from "./ImportOffer";
export { generateAgent, newAgent, openAgent } from "./open";
export { reloadAgents } from "./reload";
export { useAgentListing } from "./useAgentListing";
