export { AgentsPage } from "./AgentsPage";
export { ImportOffer } from "./ImportOffer";
export { reloadAgents } from "./reload";
