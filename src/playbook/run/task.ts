import { append } from '../../base/lists.ts';
import { dig } from '../../base/paths.ts';
import type { TaskStep } from '../model.ts';
import type { Host } from './host.ts';
import type { RunningPlay } from './pass.ts';
import { orElse, setting, titleOf } from './settings.ts';
import { type FollowUps, TaskRun } from './task-run.ts';

/** Runs a task on each host, then what it includes. Gives the hosts that failed. */
export async function runTask(step: TaskStep, hosts: Host[], play: RunningPlay): Promise<Host[]> {
  for (const host of hosts) await play.variables.readFiles(host);
  const variables = play.variables.of(step.scope, hosts[0]);
  const included = step.call?.action.includes && dig(step.call.layers, -1, 'name');
  const title = await titleOf(
    step.entry.name ?? (included ? `${step.actionName} : ${included}` : step.actionName),
    variables,
  );
  const role = step.scope.roles.at(-1)?.name;
  play.run.report({
    type: 'task',
    name: role ? `${role} : ${title}` : title,
    handler: step.scope.inHandler,
    location: step.location,
  });
  const once = await orElse(setting(step, 'run_once', variables), false);
  const followUps: FollowUps = new Map();
  const failed: Host[] = [];
  for (const host of once ? hosts.slice(0, 1) : hosts) {
    const targets = once ? hosts : [host];
    if (!(await new TaskRun(step, host, targets, play, followUps).perform())) append(failed, targets);
  }
  if (failed.length && (await orElse(setting(step, 'any_errors_fatal', variables), false))) {
    for (const host of hosts) host.error ??= failed[0]?.error;
    return hosts;
  }
  for (const followUp of followUps.values())
    append(failed, await followUp.work(followUp.hosts.filter((host) => !failed.includes(host))));
  return failed;
}
