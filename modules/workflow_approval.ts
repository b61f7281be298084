import { defineModule, type Item, p, TaskError } from '../src/kit.ts';
import { about } from './shared/jobs.ts';
import { awaitNode, nodeOptions } from './shared/workflow-jobs.ts';

/** One that is waiting; failing that the last, once no other of its name can come. */
function choose(jobs: Item[], more: boolean): Item | undefined {
  const approvals = jobs.filter(({ type }) => type === 'workflow_approval').sort((a, b) => a.id - b.id);
  return approvals.find(({ status }) => status === 'pending') ?? (more ? undefined : approvals.at(-1));
}

export const workflow_approval = defineModule({
  summary: 'Wait until a running workflow asks for an approval, then approve or deny it.',
  params: {
    name: p.string({ required: true, help: 'Name of the approval.' }),
    action: p.choice(['approve', 'deny'], { default: 'approve', help: 'Whether to approve or deny it.' }),
    ...nodeOptions,
  },
  returns: { id: 'Id of the approval.', status: 'successful if it is approved, failed if it is denied.' },
  async run(module, args) {
    const { name, action } = args;
    const approval = about(module, await awaitNode(module, 'approval', args, choose));
    const status = action === 'approve' ? 'successful' : 'failed';
    if (approval.status === 'pending') {
      await module.post_endpoint(`workflow_approvals/${approval.id}/${action}`, {}, { change: { type: action, name } });
    } else if (approval.status !== status) {
      throw new TaskError(`It is too late to ${action} "${name}": it has ended with status ${approval.status}.`);
    }
    return module.finish({ status });
  },
  examples: [{ title: 'Let a workflow go on', args: { workflow_job_id: 42, name: 'Go ahead?', timeout: 300 } }],
});
