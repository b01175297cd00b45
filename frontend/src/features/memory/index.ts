export { MemoryPage } from "./MemoryPage";
