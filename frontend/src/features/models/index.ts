export { ModelSetup } from "./ModelSetup";
export { useModels } from "./useModels";
