import { jest } from '@jest/globals';
import { ApiError, Client } from '../../src/http/index.ts';
import { type Harness, openHarness } from '../support/harness.ts';

let h: Harness;
beforeEach(async () => {
  h = await openHarness({ batch: true });
});
afterEach(() => h.close());

const BOTH = [{ check: true }, { check: false }];
const template = 'Demo Job Template';
const rrule = 'DTSTART:20400101T030000Z RRULE:FREQ=DAILY;INTERVAL=1';
const question = { variable: 'pin', question_name: 'PIN', type: 'text', required: false };
const survey = (spec, how = {}) =>
  h.run('job_template', { name: template, survey_enabled: true, survey_spec: { spec } }, how);
const storedSurvey = async () =>
  (await h.api(`${(await h.api('job_templates/')).results[0].url.slice(8)}survey_spec/`)).spec;

describe('a schedule that is named without its template', () => {
  test('is bound by a stated organization or type', async () => {
    await h.run('organization', { name: 'Other' });
    await h.run('schedule', { name: 'Nightly', unified_job_template: template, rrule });
    const remove = async (more) => (await h.run('schedule', { name: 'Nightly', state: 'absent', ...more })).changed;
    expect(await remove({ organization: 'Other' })).toBe(false);
    expect(await remove({ organization: 'Missing' })).toBe(false);
    expect(await remove({ unified_job_template_type: 'project' })).toBe(false);
    expect(await remove({ organization: 'Default', unified_job_template_type: 'job_template' })).toBe(true);
  });
});

describe('a survey', () => {
  test('keeps its questions when spec is not a list of them', async () => {
    await survey([question]);
    await expect(survey(question)).rejects.toThrow('survey_spec.spec: must be a list of questions');
    expect(await storedSurvey()).toEqual([question]);
  });

  test.each(BOTH)('with an incomplete question is refused before any write (%j)', async (how) => {
    const error = await survey([{ variable: 'pin', type: 'text' }], how).catch((thrown) => thrown);
    expect(error.message).toContain('needs question_name, required');
    expect(error.result.changes).toEqual([]);
  });

  test('loses a default that is null, once', async () => {
    await survey([{ ...question, default: 'x' }]);
    expect((await survey([{ variable: 'pin', default: null }])).changed).toBe(true);
    expect((await storedSurvey())[0]).toEqual(question);
    expect((await survey([{ variable: 'pin', default: null }])).changed).toBe(false);
  });
});

describe('no diff shows', () => {
  const secret = 'open-sesame';

  test('the default of a question that is a password already', async () => {
    await survey([{ ...question, type: 'password' }]);
    expect(JSON.stringify(await survey([{ variable: 'pin', default: secret }]))).not.toContain(secret);
  });

  test.each([
    ['schedule', { name: 'Nightly', rrule }],
    ['workflow_job_template_node', { identifier: 'a', workflow_job_template: 'W' }],
  ] as const)("a %s's answer to a password question", async (module, args) => {
    await survey([{ ...question, type: 'password' }]);
    await h.run('workflow_job_template', { name: 'W' });
    const result = await h.run(module, { ...args, unified_job_template: template, extra_data: { pin: secret } });
    expect(JSON.stringify(result)).toContain('extra_data.pin');
    expect(JSON.stringify(result)).not.toContain(secret);
  });

  test('the password in an address', async () => {
    const scm_url = `https://git:${secret}@git.invalid/a`;
    const { changes } = await h.run('project', { name: 'Demo Project', scm_url }, { check: true });
    expect(changes[0].fields[0].after).toBe('https://git:********@git.invalid/a');
  });
});

test.each(BOTH)("a new user is already a member of the user's organization (%j)", async (how) => {
  await h.run('user', { username: 'ann', password: 'first-Passw0rd', organization: 'Default' }, how);
  expect((await h.run('role', { role: 'member', user: 'ann', organization: 'Default' }, how)).changed).toBe(false);
});

test.each(BOTH)('a rename to a name that is taken is refused (%j)', async (how) => {
  for (const name of ['A', 'B']) await h.run('team', { name, organization: 'Default' });
  const renaming = h.run('team', { name: 'A', new_name: 'B', organization: 'Default' }, how);
  await expect(renaming).rejects.toThrow(how.check ? 'new_name: the team "B" exists already' : 'HTTP 400');
});

test.each(BOTH)('a template is not copied to where the next run would miss it (%j)', async (how) => {
  await h.run('organization', { name: 'Other' });
  const copying = h.run('job_template', { name: 'Twin', organization: 'Other', copy_from: template }, how);
  await expect(copying).rejects.toThrow('is not in the organization "Other"');
});

test.each([
  ['inventory', 'Demo Inventory', 'hosts'],
  ['workflow_job_template', 'W', 'workflow_job_template_nodes'],
] as const)('a copied %s is waited for until the server has filled it', async (module, copy_from, contents) => {
  await h.run('workflow_job_template', { name: 'W', workflow_nodes: [{ identifier: 'a' }] });
  const { page } = Client.prototype;
  let looks = 0;
  // The first look is at the source, and the next two come too early.
  const spy = jest.spyOn(Client.prototype, 'page').mockImplementation(async function (path, query) {
    const reply = await page.call(this, path, query);
    return path === contents && query.page_size === 1 && [2, 3].includes(++looks) ? { ...reply, count: 0 } : reply;
  });
  await h.run(module, { name: 'Twin', organization: 'Default', copy_from }).finally(() => spy.mockRestore());
  expect(looks).toBe(4);
});

describe('a node', () => {
  const node = { identifier: 'a', workflow_job_template: 'W' };
  const outputs = { workflow: ['SOURCE', 'name'], runs: ['TARGET', 'name'] } as const;
  beforeEach(() => h.run('workflow_job_template', { name: 'W' }));

  test.each(BOTH)('offers its new approval as TARGET (%j)', async (how) => {
    const args = { ...node, approval_node: { name: 'Go?' } };
    const result = await h.run('workflow_job_template_node', args, { outputs, ...how });
    expect(result.outputs).toEqual({ workflow: 'W', runs: 'Go?' });
  });

  test('offers both ends when it only has to exist', async () => {
    const args = { ...node, unified_job_template: template, state: 'exists' };
    for (const changed of [true, false]) {
      const result = await h.run('workflow_job_template_node', args, { outputs });
      expect(result).toMatchObject({ changed, outputs: { workflow: 'W', runs: template } });
    }
  });

  test.each([
    ['workflow_job_template', { name: 'W', workflow_nodes: [{ identifier: 'a', limit: 'web' }] }],
    ['workflow_job_template_node', { ...node, approval_node: { name: 'Go?' }, limit: 'web' }],
  ] as const)('that runs no template has its prompts ignored, with a warning (%s)', async (module, args) => {
    await h.run(module, args);
    expect(await h.run(module, args)).toMatchObject({ changed: false, warnings: [expect.stringContaining('limit')] });
  });

  test('that only has to exist keeps its edges', async () => {
    const graph = (success_nodes, state) => {
      const nodes = [{ identifier: 'a', state, related: { success_nodes } }, { identifier: 'b' }];
      return h.run('workflow_job_template', { name: 'W', workflow_nodes: nodes });
    };
    expect((await graph(['b'], 'exists')).changes.map(({ action }) => action)).toContain('associate');
    expect((await graph([], 'exists')).changed).toBe(false);
  });
});

test('variables with an id and a type are launched as they are', async () => {
  await h.run('job_template', { name: template, ask_variables_on_launch: true });
  const extra_vars = { id: 5, type: 'web' };
  const { id } = await h.run('job_launch', { name: template, extra_vars });
  expect(JSON.parse((await h.api(`jobs/${id}/`)).extra_vars)).toEqual(extra_vars);
});

describe('a deletion that is refused with 403', () => {
  const refusing = (detail: string) => {
    const { request } = Client.prototype;
    let left = 2;
    const spy = jest.spyOn(Client.prototype, 'request').mockImplementation(function (method, path, options) {
      if (method !== 'DELETE' || left-- <= 0) return request.call(this, method, path, options);
      return Promise.reject(new ApiError(method, path, { status: 403, body: { detail } }, h.runner.secrets));
    });
    return h.run('job_template', { name: template, state: 'absent' }).finally(() => spy.mockRestore());
  };

  test("waits while a job's events are being saved", async () => {
    expect(await refusing('Related job job 3 (successful) is still processing events.')).toMatchObject({
      changed: true,
    });
    expect((await h.api('job_templates/')).count).toBe(0);
  });

  test('fails at once for any other reason', async () => {
    await expect(refusing('You do not have permission.')).rejects.toThrow('You do not have permission');
  });
});
