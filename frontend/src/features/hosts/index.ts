export { HostsSection } from "./HostsSection";
export { useHostModels, useHosts, useOtherModels } from "./useHosts";
