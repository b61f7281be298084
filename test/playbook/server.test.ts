import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { usePlaybooks } from './harness.ts';

const { cli, write, run, pass } = usePlaybooks();
const NO_LOGIN = {
  env: { CONTROLLER_HOST: undefined, CONTROLLER_USERNAME: undefined, CONTROLLER_PASSWORD: undefined },
};

describe('connecting', () => {
  test('module_defaults and environment may carry the connection', async () => {
    const { url } = cli().sandbox;
    const { said } = await pass(
      `
      - hosts: localhost
        module_defaults:
          group/awx.awx.controller: {controller_host: "${url}", controller_username: nobody, controller_password: password}
        tasks: [{organization: {name: A, tower_username: admin}}]
      - hosts: localhost
        environment: {CONTROLLER_HOST: "${url}", CONTROLLER_USERNAME: admin, CONTROLLER_PASSWORD: password}
        tasks:
          - team: {name: T, organization: A}
          - debug: {msg: "{{ lookup('awx.awx.controller_api', 'teams').name }}"}
    `,
      '',
      NO_LOGIN,
    );
    expect(said).toEqual(['T']);
  });

  test('a server that is not there has its own exit code, unless the failure is ignored', async () => {
    const task = `- organization: {name: A, controller_host: "${cli().sandbox.url.replace('http', 'https')}"}`;
    expect((await run(task)).code).toBe(4);
    await pass(`${task}\n  ignore_errors: true`);
  });

  test('a token that one task makes is a fact for the next', async () => {
    const { all } = await pass(`
      - token: {scope: write}
      - organization: {name: A, controller_oauthtoken: "{{ controller_token }}"}
      - debug: {msg: "is {{ controller_token.token }}"}
    `);
    expect(all).toContain('is ********');
  });

  test('an interrupt stops the run and reports what was done', async () => {
    const stop = new AbortController();
    const { code, stdout } = await run(
      `
      - organization: {name: A}
      - {pause: {seconds: 30}, ignore_errors: true}
      - organization: {name: B}
    `,
      '',
      { signal: stop.signal, onOutput: (text) => text.includes('Pausing') && stop.abort() },
    );
    expect([code, cli().writes().length]).toEqual([130, 1]);
    expect(stdout).toMatch(/PLAY RECAP.*\n.*ok=1 +changed=1 /);
  });
});

describe('reading', () => {
  test('a run that changes nothing reads each list once', async () => {
    const text = Array.from({ length: 30 }, (_, index) => `- team: {name: t${index}, organization: Default}`).join(
      '\n',
    );
    await pass(text);
    cli().sandbox.requests.length = 0;
    expect((await pass(text)).stdout).toMatch(/ok=30 +changed=0 /);
    expect(cli().sandbox.requests.length).toBeLessThan(8);
  });

  test("controller_api pages, counts, and does not see a check run's plan", async () => {
    const { said } = await pass(`
      - {organization: {name: "{{ item }}"}, loop: [A, B]}
      - {organization: {name: Planned}, check_mode: true}
      - debug: {msg: "{{ query('controller_api', 'organizations', query={'page_size': 1}, return_all=true) | map(attribute='name') | sort }}"}
      - debug: {msg: "{{ lookup('tower_api', 'organizations', filter={'name': 'Default'}, expect_one=true, return_id=true) }}"}
      - debug: {msg: "{{ query('controller_api', 'organizations', return_all=true, max_objects=2, errors='ignore') }}"}
    `);
    expect(said).toEqual([['A', 'B', 'Default'], '1', []]);
  });

  test('an async task writes in its turn, and waits in the background', async () => {
    const { said } = await pass(`
      - {organization: {name: A}, async: 60, poll: 0}
      - {job_launch: {name: Demo Job Template, wait: true, interval: 0.05}, async: 60, poll: 0, register: left}
      - team: {name: T, organization: A}
      - {async_status: {jid: "{{ left.ansible_job_id }}"}, register: job, until: job is finished, retries: 200, delay: 0.05}
      - debug: {msg: "{{ job.status }}"}
    `);
    expect(said).toEqual(['successful']);
  });
});

describe('references', () => {
  test('stay references through variables, set_fact and debug, and resolve in the task that uses them', async () => {
    const { all, said } = await pass(
      `
      - {set_fact: {secret: "{{ given }}"}, vars: {given: !env WORD}}
      - debug: {msg: "{{ secret }}"}
      - copy: {dest: word, content: "{{ secret }}"}
      - team: {name: T, organization: !lookup [organizations, {name: Default}], description: "{{ secret }}"}
      - {team: {name: !env UNSET, organization: Default}, when: false}
    `,
      '--diff -v',
      { env: { WORD: 'swordfish' } },
    );
    expect(said).toEqual(['!env WORD']);
    expect(readFileSync(join(cli().dir, 'word'), 'utf8')).toBe('swordfish');
    expect(all).not.toContain('swordfish');
  });

  test("a user's resolver is a tag, and is asked once", async () => {
    write({ 'store.mjs': 'let asked = 0; export const resolvers = { store: (key) => key + ++asked };' });
    await pass('- {organization: {name: !store Org}, loop: [1, 2]}', '--plugin store.mjs');
    expect(cli().writes()).toHaveLength(1);
  });
});

describe('outputs', () => {
  test('set variables, and are saved for a pipeline', async () => {
    const { said } = await pass(
      `
      - team: {name: "{{ item }}", organization: Default}
        loop: [a, b]
        outputs: {teams: [SELF, name]}
      - role: {team: a, role: use, inventory: Demo Inventory}
        outputs: {who: [SOURCE, name], where: [TARGET, summary_fields, organization, name]}
      - {command: echo hi, outputs: {greeting: [SELF, stdout_lines, 0]}}
      - debug: {msg: "{{ who }} {{ greeting }}"}
    `,
      '--outputs out.json',
    );
    expect(said).toEqual(['a hi']);
    expect(JSON.parse(readFileSync(join(cli().dir, 'out.json'), 'utf8'))).toEqual({
      teams: ['a', 'b'],
      who: 'a',
      where: 'Default',
      greeting: 'hi',
    });
  });

  test('from a no_log task are printed nowhere, and saved for the owner alone', async () => {
    write({ word: 'swordfish' });
    const { all } = await pass(
      '- {command: cat word, no_log: true, outputs: {word: [SELF, stdout]}}',
      '--json --outputs out.json',
    );
    expect(all).not.toContain('swordfish');
    expect(statSync(join(cli().dir, 'out.json')).mode & 0o077).toBe(0);
  });

  test('fail at load for a keyword that the module lacks, and when run for a missing path', async () => {
    const early = await run('- {organization: {name: A}, outputs: {x: [SOURCE, id]}}');
    expect([early.code, cli().writes()]).toEqual([1, []]);
    const late = await run('- {organization: {name: A}, outputs: {x: [SELF, summary_feilds]}}');
    expect([late.code, late.stdout]).toEqual([2, expect.stringContaining('summary_feilds')]);
  });
});

describe('output', () => {
  test('--check --diff shows the fields and writes nothing', async () => {
    const { stdout } = await pass('- organization: {name: Default, description: new}', '--check --diff');
    expect(stdout).toMatch(
      /TASK \[organization\] \*+\n~ organization "Default"\n.*description.*"new"\nchanged: \[localhost\]/,
    );
    expect(cli().writes()).toEqual([]);
  });

  test('--json gives every result, and the counts', async () => {
    const { json } = await run(
      '- {name: Make, organization: {name: "{{ item }}"}, loop: [A]}\n- set_stats: {data: {n: 1}}\n- fail: {}',
      '--json',
    );
    expect(json).toMatchObject({
      changed: true,
      failed: true,
      stats: { localhost: { ok: 2, failed: 1 } },
      custom_stats: { _run: { n: 1 } },
    });
    expect(json.plays[0].tasks[0]).toMatchObject({
      name: 'Make',
      location: 'site.yml:1',
      hosts: { localhost: { results: [{ item: 'A', changed: true }] } },
    });
  });

  test('--list-tasks and --syntax-check run nothing', async () => {
    const text = '- {name: Make, organization: {name: A}, tags: [b, a]}';
    expect((await pass(text, '--list-tasks')).stdout).toContain('Make\tTAGS: [a, b]');
    await pass(text, '--syntax-check');
    expect(cli().sandbox.requests).toEqual([]);
  });

  test('holds no secret from a loop item or a no_log task, and no control character', async () => {
    write({ 'inner.yml': '- debug: {}' });
    const { all } = await run(
      `
      - {user: "{{ item }}", loop: [{username: a, password: hunter-one}], when: false}
      - {include_tasks: inner.yml, loop: [hunter-two], no_log: true}
      - {name: "bell \\a \\e[2J", debug: {msg: "\\e[2J"}}
      - {fail: {msg: "{{ item }}"}, loop: [hunter-three], no_log: true}
    `,
      '-vvv --json',
    );
    expect(all).not.toContain('hunter');
    expect(all).not.toContain('\x1b');
  });
});
