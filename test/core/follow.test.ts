import { stripVTControlCharacters } from 'node:util';
import { jest } from '@jest/globals';
import { Secrets } from '../../src/base/secrets.ts';
import { Task } from '../../src/core/task.ts';
import { connect } from '../../src/index.ts';
import { jobOutput, waitForJob } from '../../src/jobs/index.ts';
import { type Harness, openHarness } from '../support/harness.ts';

function recorder() {
  const seen = {
    text: '',
    observer: {
      output: (text: string) => {
        seen.text += text;
      },
    },
  };
  return seen;
}

describe('on a server that is slow to save events', () => {
  const event = (counter: number, stdout = `line ${counter}`) => ({ id: counter, counter, stdout });
  const running = { status: 'running', event_processing_finished: false };
  const ended = { status: 'successful', finished: 'now', event_processing_finished: false };
  const processed = { ...ended, event_processing_finished: true };

  /** Each poll of the job moves on to the next moment: the job's state, and the events that have been saved since. */
  function scripted(moments, { type = 'job', content = '', onPoll = () => {} } = {}) {
    const seen = recorder();
    const saved = [];
    const state = { polls: 0 };
    const client = {
      async request(_, path) {
        if (path.endsWith('stdout')) return { body: { content } };
        onPoll();
        const [job, ...events] = moments[state.polls++] ?? [moments.at(-1)[0]];
        saved.push(...events);
        return { body: { id: 1, type, name: 'J', ...job } };
      },
      async page(_, { counter__gt = 0, page_size }) {
        const later = saved.filter(({ counter }) => counter > counter__gt).sort((a, b) => a.counter - b.counter);
        return { count: later.length, results: later.slice(0, page_size), next: later.length > page_size };
      },
    };
    const connection = { client, secrets: new Secrets(), cache: { drop() {}, options: {} } } as never;
    return { seen, state, task: new Task(connection, { observer: seen.observer }), quiet: new Task(connection) };
  }
  afterEach(() => jest.restoreAllMocks());

  test('events that are saved out of order, or after the end, are given once and in order', async () => {
    const { task, seen } = scripted([
      [running, event(1), event(3)],
      [ended, event(2), event(5)],
      [processed, event(4)],
    ]);
    await waitForJob(task.jobs, 'jobs', 1, { interval: 0 });
    expect(seen.text).toBe('line 1\nline 2\nline 3\nline 4\nline 5\n');
  });

  test('an output of many pages is complete', async () => {
    const events = Array.from({ length: 1001 }, (_, index) => event(index + 1));
    const lines = [];
    for await (const text of jobOutput(scripted([[processed, ...events]]).quiet.jobs, { id: 1, type: 'job' }))
      lines.push(text);
    expect(lines).toEqual(events.map(({ stdout }) => `${stdout}\n`));
  });

  test('a lost event ends in a warning, not in a wait for ever', async () => {
    let now = 0;
    jest.spyOn(performance, 'now').mockImplementation(() => now);
    const { task, seen } = scripted([[ended, event(1), event(3)]], {
      onPoll: () => {
        now += 6000;
      },
    });
    await waitForJob(task.jobs, 'jobs', 1, { interval: 0 });
    expect(seen.text).toBe('line 1\nline 3\n');
    expect(task.warnings).toEqual([
      'The server has not saved all the output of the job 1. Some lines may be missing here.',
    ]);
  });

  test.each([
    [undefined, 2],
    [false, 1],
  ])('with events: %s a wait takes %d polls', async (events, polls) => {
    const { quiet, state } = scripted([[ended], [processed]]);
    await waitForJob(quiet.jobs, 'jobs', 1, { interval: 0, events });
    expect(state.polls).toBe(polls);
  });

  test('colours are dropped, and neither a secret nor a terminal command gets through', async () => {
    const { task, seen } = scripted([
      [processed, event(1, '\u001b[0;32mok: hunter22\u001b[0m\r\nbell\u0007'), event(2, '')],
    ]);
    task.conceal('hunter22');
    await waitForJob(task.jobs, 'jobs', 1);
    expect(seen.text).toBe('ok: ********\nbell\\u0007\n');
  });

  test("a sync's event that the server cut short is completed from the whole output", async () => {
    const cut = { ...event(1, '\u001b[0;31mC:\\dir is…\u001b[0m'), start_line: 1, end_line: 3 };
    const content = 'before\n\u001b[0;31mC:\\\\dir is gone\u001b[0m\nfor good\nafter\n';
    const { task, seen } = scripted([[processed, cut]], { type: 'project_update', content });
    await waitForJob(task.jobs, 'project_updates', 1);
    expect(seen.text).toBe('C:\\dir is gone\nfor good\n');
  });

  test('a job that the server stopped at its timeout says so', async () => {
    const stopped = { ...processed, status: 'failed', job_explanation: 'Job terminated due to timeout' };
    await expect(waitForJob(scripted([[stopped]]).quiet.jobs, 'jobs', 1)).rejects.toThrow('("J") timed out and ended');
  });
});

describe('on the sandbox', () => {
  let h: Harness;
  beforeAll(async () => {
    h = await openHarness();
  });
  afterAll(() => h.close());

  const stdoutOf = async (path: string) =>
    stripVTControlCharacters((await h.api(`${path}/stdout/?format=json`)).content);

  test('a launch that would not wait is followed to its end, and a later wait does not repeat it', async () => {
    const seen = recorder();
    const job = await h.run('job_launch', { name: 'Demo Job Template' }, seen);
    await h.run('job_wait', { job_id: job.id }, seen);
    expect(job.status).toBe('successful');
    expect(seen.text).toBe(await stdoutOf(`jobs/${job.id}`));

    const late = recorder();
    await h.run('job_wait', { job_id: job.id }, late);
    expect(late.text).toBe(seen.text);
  });

  test.each([true, false])("a project's sync is followed with wait: %s", async (wait) => {
    const seen = recorder();
    const args = {
      name: `P ${wait}`,
      organization: 'Default',
      scm_type: 'git',
      scm_url: 'https://git.invalid/p',
      wait,
    };
    const { id } = await h.run('project', args, seen);
    const [sync] = (await h.api(`projects/${id}/project_updates/`)).results;
    expect(seen.text).toBe(await stdoutOf(`project_updates/${sync.id}`));
  });

  test('a workflow shows each node as it changes', async () => {
    const step = (identifier: string) => ({ identifier, unified_job_template: { name: 'Demo Job Template' } });
    const related = { success_nodes: ['yes'], failure_nodes: ['no'] };
    const ask = { identifier: 'ask', unified_job_template: { name: 'Go?', type: 'workflow_approval' }, related };
    await h.run('workflow_job_template', { name: 'Flow', workflow_nodes: [ask, step('yes'), step('no')] });
    const lines = [];
    const output = (line: string) => {
      lines.push(line.replace(/ \d+ /, ' '));
      const waiting = /approval (\d+) .*waiting/.exec(line);
      if (waiting) h.api(`workflow_approvals/${waiting[1]}/approve/`, 'POST', {});
    };
    await h.run('workflow_launch', { name: 'Flow' }, { observer: { output } });
    expect(lines.filter((line) => !/pending|running/.test(line)).sort()).toEqual([
      '[ask] workflow approval ("Go?"): approved\n',
      '[ask] workflow approval ("Go?"): waiting for approval\n',
      '[no] "Demo Job Template": not run\n',
      '[yes] job ("Demo Job Template"): successful\n',
    ]);
  });

  test("the SDK iterates over a failed job's output, given its result or its id", async () => {
    const { url: host, username, password } = h.sandbox;
    const tower = await connect({ host, username, password, config_file: '/dev/null' });
    const read = async (job) => {
      let text = '';
      for await (const part of tower.output(job)) text += part;
      return text;
    };
    const args = {
      inventory: 'Demo Inventory',
      credential: 'Demo Credential',
      module_name: 'command',
      module_args: 'false',
    };
    const command = await tower.ad_hoc_command(args);
    expect(await read(command)).toBe(await stdoutOf(`ad_hoc_commands/${command.id}`));
    expect(await read(command.id)).toContain('FAILED');
    expect(await read(await tower.ad_hoc_command(args, { check: true }))).toBe('');
    await expect(read(await tower.organization({ name: 'Default' }))).rejects.toThrow('has no output');
    await tower.close();
  });
});
