export { JobsPage } from "./JobsPage";
export { JobsCount, WaitingJobs } from "./openJobs";
