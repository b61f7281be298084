import { defineModule } from '../src/kit.ts';
import { CANCEL_RETURNS, cancel, fail_if_not_running, jobId } from './shared/jobs.ts';

export const job_cancel = defineModule({
  summary: 'Cancel a job of any kind.',
  params: { job_id: jobId('Id of the job.'), fail_if_not_running },
  returns: CANCEL_RETURNS,
  async run(module, { job_id, fail_if_not_running }) {
    await cancel(module, await module.get_job('unified_jobs', job_id), fail_if_not_running);
    return module.finish();
  },
  examples: [{ title: 'Stop a job', args: { job_id: 42 } }],
});
