export { ModelSetup } from "./ModelSetup";
export { ModelsPage } from "./ModelsPage";
export { isReady, useModels } from "./useModels";
