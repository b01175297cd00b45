export { NoTimeline, TimelineTab } from "./TimelineTab";
