import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { dump } from '../../src/estate/dump/index.ts';
import { type Harness, openHarness, runnerOn } from '../support/harness.ts';
import { syncOn } from '../sync/harness.ts';

let h: Harness;
let folder: string;
beforeEach(async () => {
  h = await openHarness();
  folder = mkdtempSync(join(tmpdir(), 'towerkit-empties-'));
});
afterEach(async () => {
  rmSync(folder, { recursive: true });
  await h.close();
});

/** Each task is a run of its own, since the tests also write behind its back. */
async function alone(work) {
  const runner = runnerOn(h.sandbox);
  return work(runner).finally(() => runner.close());
}
const run = (name: string, args) => alone((runner) => runner.run(runner.options.modules[name], args));
const dumped = async () => (await alone(dump)).yaml;

function apply(yaml: string) {
  writeFileSync(join(folder, 'awx.yml'), yaml);
  return syncOn(h.sandbox).apply(folder);
}

const TEMPLATE = 'Demo Job Template';
const flow = { name: 'Flow', organization: 'Default' };
const rrule = 'DTSTART:20400101T030000Z RRULE:FREQ=DAILY;INTERVAL=1';

describe.each([
  ['workflow_job_template', flow, (limit) => `controller_workflows: [{name: Flow, organization: Default, ${limit}}]`],
  [
    'workflow_job_template_node',
    { identifier: 'step', workflow: 'Flow', unified_job_template: TEMPLATE },
    (limit) => `controller_workflows: [{name: Flow, workflow_nodes: [{identifier: step, ${limit}}]}]`,
  ],
  [
    'workflow_job_template_node',
    { identifier: 'simple', workflow: 'Flow', unified_job_template: TEMPLATE },
    (limit) => `controller_workflows: [{name: Flow, simplified_workflow_nodes: [{identifier: simple, ${limit}}]}]`,
  ],
  [
    'schedule',
    { name: 'Nightly', unified_job_template: TEMPLATE, rrule },
    (limit) => `controller_schedules: [{name: Nightly, unified_job_template: ${TEMPLATE}, ${limit}}]`,
  ],
])('the limit of the %s %j', (module, args, fileOf) => {
  let path: string;
  const stored = async () => (await h.api(path)).limit;
  beforeEach(async () => {
    await run('job_template', { name: TEMPLATE, limit: 'canary', ask_limit_on_launch: true });
    await run('workflow_job_template', flow);
    path = `${module}s/${(await run(module, args)).id}/`;
  });

  test('goes from null to "" and back in a task, once each', async () => {
    for (const limit of ['', null]) {
      expect((await run(module, { ...args, limit })).changed).toBe(true);
      expect(await stored()).toBe(limit);
      expect((await run(module, { ...args, limit })).changed).toBe(false);
    }
  });

  test('is emptied by a tagged text in a file and unset by null, and a plain "" sets nothing', async () => {
    for (const [written, changed, limit] of [
      ['""', false, null],
      ['!unsafe ""', true, ''],
      ['!unsafe ""', false, ''],
      ['null', true, null],
      ['null', false, null],
    ]) {
      const report = await apply(fileOf(`limit: ${written}`));
      expect([written, report.changed, await stored()]).toEqual([written, changed, limit]);
    }
  });

  test('is restored to "" by a dump', async () => {
    await h.api(path, 'PATCH', { limit: '' });
    const yaml = await dumped();
    await h.api(path, 'PATCH', { limit: null });
    await apply(yaml);
    expect(await stored()).toBe('');
  });

  test.each([
    ['', null],
    [null, ''],
  ])('is restored to %j by an import', async (limit, other) => {
    await h.api(path, 'PATCH', { limit });
    const { assets } = await run('export', { workflow_job_templates: ['Flow'], job_templates: [TEMPLATE] });
    await h.api(path, 'PATCH', { limit: other });
    await run('import', { assets });
    expect(await stored()).toBe(limit);
  });
});

test('a diff shows which of the two a prompt becomes', async () => {
  await run('workflow_job_template', { ...flow, limit: '' });
  const { changes } = await run('workflow_job_template', { ...flow, limit: null, scm_branch: '' });
  expect(changes[0].fields).toEqual([
    { path: 'limit', before: '', after: null },
    { path: 'scm_branch', after: '' },
  ]);
});

test("a change to one of a workflow's prompts keeps the others", async () => {
  const { id } = await run('workflow_job_template', { ...flow, limit: 'web', job_tags: '', skip_tags: 'slow' });
  const { changes } = await apply('controller_workflows: [{name: Flow, scm_branch: main}]');
  expect(changes[0].fields).toEqual([{ path: 'scm_branch', after: 'main' }]);
  const kept = { limit: 'web', job_tags: '', skip_tags: 'slow', scm_branch: 'main' };
  expect(await h.api(`workflow_job_templates/${id}/`)).toMatchObject(kept);
});

test("a webhook's empty header is added and removed", async () => {
  const hook = { name: 'Hook', organization: 'Default', notification_type: 'webhook' };
  for (const headers of [{}, { 'X-Flag': '' }, {}]) {
    const { id } = await run('notification_template', {
      ...hook,
      notification_configuration: { url: 'https://hook.invalid', headers },
    });
    expect((await h.api(`notification_templates/${id}/`)).notification_configuration.headers).toEqual(headers);
  }
});

describe('a setting', () => {
  const stored = async (name: string) => (await h.api('settings/all/'))[name];

  test.each([
    ['SOCIAL_AUTH_USER_FIELDS', []],
    ['SOCIAL_AUTH_GITHUB_TEAM_MAP', {}],
  ])('%s keeps %j apart from null, in a task and in a dump', async (name, empty) => {
    const dumps: string[] = [];
    for (const value of [empty, null]) {
      expect((await run('settings', { name, value })).changed).toBe(true);
      expect(await stored(name)).toEqual(value);
      expect((await run('settings', { name, value })).changed).toBe(false);
      dumps.push(await dumped());
    }
    expect(dumps[1]).not.toContain(name);
    await apply(dumps[0]);
    expect(await stored(name)).toEqual(empty);
  });

  test.each([
    ['CUSTOM_LOGIN_INFO', 'Hello', null, ''],
    ['AWX_TASK_ENV', { A: 'b' }, null, {}],
    ['CSRF_TRUSTED_ORIGINS', ['https://awx.invalid'], '', []],
    ['SOCIAL_AUTH_USER_FIELDS', ['email'], '', null],
    ['LOG_AGGREGATOR_HOST', 'logs.invalid', '', null],
  ])('%s, which is %j and cannot be %j, is cleared to %j', async (name, before, value, cleared) => {
    await run('settings', { name, value: before });
    expect((await run('settings', { name, value })).changed).toBe(true);
    expect(await stored(name)).toEqual(cleared);
    expect((await run('settings', { name, value })).changed).toBe(false);
  });

  test('that is a secret is not cleared by null', async () => {
    await run('settings', { name: 'RADIUS_SECRET', value: 'hush-hush' });
    expect((await run('settings', { name: 'RADIUS_SECRET', value: null })).changed).toBe(false);
  });
});
