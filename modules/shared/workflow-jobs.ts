import { dig, type Item, TaskError, type TowerModule, type WaitOptions } from '../../src/kit.ts';
import { briskWait, jobId } from './jobs.ts';

export const nodeOptions = { workflow_job_id: jobId('Id of the workflow job.'), ...briskWait(10) };

interface NodeArgs extends WaitOptions {
  workflow_job_id: number;
  name: string;
}

/** Of the jobs that have the name, the one that is meant. `more` says that another of that name may yet start. */
type Choice = (jobs: Item[], more: boolean) => Item | undefined;

/** Waits for the workflow to start a job of this name, and gives its summary. A planned workflow gives a planned one. */
export async function awaitNode(module: TowerModule, what: string, args: NodeArgs, choose: Choice): Promise<Item> {
  const { workflow_job_id: id, name } = args;
  const sought = `${what} "${name}"`;
  // The workflow is read before its nodes, so that one that has ended shows all of them.
  const look = async (workflow: Item): Promise<Item | undefined> => {
    const nodes = await module.get_all(`workflow_jobs/${id}/workflow_nodes`);
    const named = (node: Item, key: string): boolean => dig(node, 'summary_fields', key, 'name') === name;
    const jobs = nodes.filter((node) => named(node, 'job')).map((node) => dig(node, 'summary_fields', 'job') as Item);
    const more = nodes.some((node) => !node.job && !node.do_not_run && named(node, 'unified_job_template'));
    const job = choose(jobs, more && !workflow.finished);
    if (job || !workflow.finished) return job;
    throw new TaskError(`The workflow job ${id} ended with status ${workflow.status}, and had no ${sought}.`);
  };
  const job = await module.watch_job('workflow_jobs', id, `the ${sought}`, look, args);
  if (!job) throw new TaskError(`The wait timed out: the workflow job ${id} has not reached the ${sought}.`);
  return job;
}
