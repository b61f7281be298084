import { type Fields, toJson } from '../../base/values.ts';
import { sorted } from '../engine/lists.ts';
import type { Row, Store } from '../engine/schema.ts';
import { variablesOf } from '../engine/variables.ts';
import { insert } from '../engine/writes.ts';
import { allHostsOf } from '../models/hosts.ts';
import { hostsOf } from '../models/inventory-script.ts';
import { emit } from './output.ts';
import { coloured, simulate } from './simulation.ts';

const SLEEP_SECONDS = 30;

interface Play {
  name: string;
  tasks: { name: string; msg?: string }[];
}

const HELLO_WORLD: Play = {
  name: 'Hello World Sample',
  tasks: [{ name: 'Gathering Facts' }, { name: 'Hello Message', msg: 'Hello World!' }],
};

const banner = (title: string): string[] => ['', `${title} `.padEnd(80, '*')];

/** The enabled hosts, narrowed by a limit that is a plain list of their names or their groups'. */
function targetsOf(store: Store, job: Row): Row[] {
  const inventory = store.follow(job, 'inventory');
  const hosts = sorted(store, 'hosts', inventory ? hostsOf(store, inventory) : []).filter(({ enabled }) => enabled);
  const named = String(job.limit)
    .split(/\s*[,:]\s*/)
    .map((name) => {
      const group = store.find('groups', { name, inventory: job.inventory });
      return group ? allHostsOf(store, group) : hosts.filter((host) => host.name === name);
    });
  const chosen = new Set(named.flat());
  return named.every((found) => found.length) ? hosts.filter((host) => chosen.has(host)) : hosts;
}

function resultLines(host: unknown, failure?: string, msg?: string): string[] {
  if (failure) return [coloured('failed', `fatal: [${host}]: FAILED! => ${toJson({ msg: failure })}`)];
  const lines = msg ? [`ok: [${host}] => {`, `    "msg": ${toJson(msg)}`, '}'] : [`ok: [${host}]`];
  return lines.map((line) => coloured('ok', line));
}

function recap(store: Store, job: Row, hosts: readonly Row[], tasks: number, failed: boolean): void {
  const counts = { ok: tasks - Number(failed), failures: Number(failed), failed };
  const lines = hosts.map(({ id, name }) => {
    insert(store, 'job_host_summaries', { job: job.id, host: id, host_name: name, ...counts });
    const host = coloured(failed ? 'failed' : 'ok', String(name).padEnd(26));
    return `${host} : ok=${counts.ok}    changed=0    unreachable=0    failed=${counts.failures}`;
  });
  emit(store, job, 'playbook_on_stats', [...banner('PLAY RECAP'), ...lines], { failed });
  store.update(job, {
    host_status_counts: hosts.length ? { [failed ? 'failures' : 'ok']: hosts.length } : {},
    playbook_counts: { play_count: 1, task_count: tasks },
  });
}

/** Every task but the last succeeds at once. The last one takes the time, and decides the outcome. */
export function runPlaybook(store: Store, job: Row): void {
  const { playbook } = job;
  const words = String(playbook).split(/[^a-z]+/i);
  const { name: play, tasks } =
    playbook === 'hello_world.yml' ? HELLO_WORLD : { name: playbook, tasks: [{ name: 'Simulated task' }] };
  const hosts = targetsOf(store, job);
  const report = (event: string, lines: string[], more: Fields, data: Fields = {}): void =>
    emit(store, job, event, lines, { playbook, play, ...more, event_data: { playbook, play, ...data } });
  const endTask = ({ name: task, msg }: Play['tasks'][number], failure?: string): void => {
    for (const { name: host } of hosts) {
      const [event, res] = [failure ? 'runner_on_failed' : 'runner_on_ok', { msg: failure ?? msg }];
      report(event, resultLines(host, failure, msg), { task, host_name: host, failed: !!failure }, { task, host, res });
    }
  };
  const last = tasks.at(-1) as Play['tasks'][number];
  store.update(job, { scm_revision: store.follow(job, 'project')?.scm_revision ?? '' });
  simulate(store, job, {
    inputs: ['playbook', 'scm_branch', 'limit', 'job_tags', 'extra_vars'],
    failure: words.includes('fail') ? 'Simulated failure: the name of the playbook has the word "fail".' : undefined,
    seconds: Number(variablesOf(job.extra_vars).sleep_interval ?? (words.includes('sleep') ? SLEEP_SECONDS : 0)),
    begin() {
      report('playbook_on_start', [], { play: '' });
      report('playbook_on_play_start', banner(`PLAY [${play}]`), {});
      for (const task of tasks) {
        report('playbook_on_task_start', banner(`TASK [${task.name}]`), { task: task.name });
        for (const { name } of hosts) report('runner_on_start', [], { task: task.name, host_name: name });
        if (task !== last) endTask(task);
      }
    },
    end(failure) {
      endTask(last, failure);
      if (failure && !hosts.length) report('error', [coloured('failed', failure)], { failed: true });
      recap(store, job, hosts, tasks.length, !!failure);
    },
  });
}

export function runCommand(store: Store, job: Row): void {
  const hosts = targetsOf(store, job);
  const command = /^(command|shell)$/.test(String(job.module_name)) ? String(job.module_args) : '';
  simulate(store, job, {
    inputs: ['module_args', 'limit', 'extra_vars'],
    failure: /^(\S*\/)?false$|^exit [1-9]/.test(command) ? 'Simulated failure: the command would fail.' : undefined,
    seconds: Number(/^sleep ([\d.]+)/.exec(command)?.[1]),
    begin() {
      for (const { name } of hosts) emit(store, job, 'runner_on_start', [], { host_name: name });
    },
    end(failure) {
      const outcome = failure ? 'failed' : command ? 'changed' : 'ok';
      const verdict = { failed: `FAILED | rc=1 >> ${failure}`, changed: 'CHANGED | rc=0 >>', ok: 'SUCCESS' }[outcome];
      for (const { name } of hosts) {
        const more = { host_name: name, failed: !!failure, changed: outcome === 'changed' };
        emit(
          store,
          job,
          failure ? 'runner_on_failed' : 'runner_on_ok',
          [coloured(outcome, `${name} | ${verdict}`)],
          more,
        );
      }
      store.update(job, { host_status_counts: { [failure ? 'failures' : outcome]: hosts.length } });
    },
  });
}
