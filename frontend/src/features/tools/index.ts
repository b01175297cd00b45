export { ToolsPage } from "./ToolsPage";
