export { JobsCount, WaitingJobs } from "./openJobs";
