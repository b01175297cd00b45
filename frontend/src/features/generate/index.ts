export { GenerateWizard } from "./GenerateWizard";
