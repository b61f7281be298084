import { defineModule, p } from '../src/kit.ts';
import { awaitJob, JOB_RETURNS } from './shared/jobs.ts';
import { awaitNode, nodeOptions } from './shared/workflow-jobs.ts';

export const workflow_node_wait = defineModule({
  summary: "Wait for one of a running workflow's jobs, and fail unless it succeeds.",
  params: {
    name: p.string({ required: true, help: "Name of the job to wait for. This is the name of the node's template." }),
    ...nodeOptions,
  },
  returns: { ...JOB_RETURNS, job_data: 'The whole job.' },
  async run(module, args) {
    const start = performance.now();
    const job = await awaitNode(module, 'job', args, ([first]) => first);
    // One timeout covers both waits. It must not come to 0, which is for ever.
    const timeout = args.timeout && Math.max(args.timeout - (performance.now() - start) / 1000, Number.EPSILON);
    return module.finish({ job_data: await awaitJob(module, job, { ...args, timeout }) });
  },
  examples: [
    { title: "Wait for a workflow's first step", args: { workflow_job_id: 42, name: 'Samples', timeout: 300 } },
  ],
});
