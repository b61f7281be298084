import { defineModule } from '../src/kit.ts';
import { awaitJob, JOB_RETURNS, jobId, waitOptions } from './shared/jobs.ts';

export const ad_hoc_command_wait = defineModule({
  summary: 'Wait for an ad hoc command, and fail unless it succeeds.',
  params: { command_id: jobId('Id of the command.'), ...waitOptions },
  returns: JOB_RETURNS,
  async run(module, args) {
    await awaitJob(module, await module.get_job('ad_hoc_commands', args.command_id), args);
    return module.finish();
  },
  examples: [{ title: 'Wait a minute at most', args: { command_id: 42, timeout: 60 } }],
});
