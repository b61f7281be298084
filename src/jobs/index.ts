export {
  endpointOfJob,
  findJob,
  type JobContext,
  type JobWaitOptions,
  jobOutput,
  summaryOfJob,
  unstartedJob,
  waitForJob,
} from './wait.ts';
