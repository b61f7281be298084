import { defineModule, p } from '../src/kit.ts';
import { awaitJob, JOB_RETURNS, jobId, waitOptions } from './shared/jobs.ts';

export const job_wait = defineModule({
  summary: 'Wait for a job, sync or workflow, and fail unless it succeeds.',
  params: {
    job_id: jobId('Id of the job.'),
    job_type: p.choice(['project_updates', 'jobs', 'inventory_updates', 'workflow_jobs'], {
      default: 'jobs',
      help: 'Kind of job that the id belongs to. The value jobs accepts any kind.',
    }),
    ...waitOptions,
  },
  returns: JOB_RETURNS,
  async run(module, args) {
    // Launching a sliced job template starts a workflow job, which its user cannot tell from the id.
    const endpoint = args.job_type === 'jobs' ? 'unified_jobs' : args.job_type;
    await awaitJob(module, await module.get_job(endpoint, args.job_id), args);
    return module.finish();
  },
  examples: [{ title: 'Wait ten minutes at most', args: { job_id: 42, timeout: 600 } }],
});
