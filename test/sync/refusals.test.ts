import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { KNOWN_LATER } from '../../src/base/items.ts';
import { smallEstate, useSync } from './harness.ts';
import { disagreements, refusedTasks } from './refused-tasks.ts';

const sync = useSync();
const { setup, cases } = refusedTasks('Acme');

test.each(Object.keys(cases))(
  'a check run refuses just what the server does: %s',
  async (subject) => {
    expect(await disagreements(sync.sandbox, setup, cases[subject])).toEqual([]);
  },
  60_000,
);

/** The small estate with more options for its template and its schedule. */
function estate(template = {}, schedule = {}) {
  const all = smallEstate();
  Object.assign(all.controller_templates[0], template);
  Object.assign(all.controller_schedules[0], schedule);
  return all;
}

test('an apply names the file, line and option of each refusal, and writes nothing', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'towerkit-'));
  const file = join(folder, 'next.yml');
  const lines = [
    'controller_schedules:',
    '  - name: Nightly',
    '    unified_job_template: Demo Job Template',
    '    rrule: DTSTART:20400101T030000Z RRULE:FREQ=DAILY',
    '    limit: web',
    'controller_workflows:',
    '  - name: Rollout',
    '    simplified_workflow_nodes:',
    '      - {identifier: first, unified_job_template: Demo Job Template}',
    '      - identifier: second',
    '        unified_job_template: Demo Job Template',
    '        credentials: [Demo Credential]',
  ];
  writeFileSync(file, lines.join('\n'));
  const error = await sync.apply(file).catch((thrown) => thrown);
  rmSync(folder, { recursive: true });
  expect(error.message.replaceAll(file, '').split('\n')).toEqual([
    ':4: controller_schedules[0].rrule: FREQ=DAILY needs an INTERVAL, such as INTERVAL=1.',
    ':5: controller_schedules[0].limit: needs ask_limit_on_launch on the job template "Demo Job Template".',
    ':12: controller_workflows[0].simplified_workflow_nodes[1].credentials: "Demo Credential" needs ask_credential_on_launch on the job template "Demo Job Template".',
  ]);
  expect(sync.writes()).toEqual([]);
});

test('a prompt counts as it is after the same plan', async () => {
  await sync.apply(estate());
  const staged = { extra_data: { stage: 'live' } };
  await expect(sync.plan(estate({}, staged))).rejects.toThrow('extra_data.stage: needs ask_variables_on_launch');
  expect((await sync.apply(estate({ survey_enabled: true }, staged))).changed).toBe(true);
  const closing = estate({ survey_enabled: false }, { extra_data: { stage: 'test' } });
  await expect(sync.plan(closing)).rejects.toThrow('extra_data.stage: needs ask_variables_on_launch');
});

test('what is not written is not judged', async () => {
  await sync.apply(estate({ ask_limit_on_launch: true }, { limit: 'web' }));
  const closed = estate({ ask_limit_on_launch: false }, { limit: 'web' });
  await sync.apply(closed);
  expect((await sync.plan(closed)).changed).toBe(false);
});

test('a schedule is not blamed for a prompt that its failed template would have had', async () => {
  await sync.apply(estate());
  const next = estate({ inventory: 'Nowhere', ask_variables_on_launch: true }, { extra_data: { size: 1 } });
  const { problems } = await sync.plan(next).catch((thrown) => thrown);
  expect(problems.map(({ path }) => path.join('.'))).toEqual(['controller_templates.0.inventory']);
});

test('a value that is known only after the apply is not judged', async () => {
  expect((await sync.plan(estate({}, { limit: KNOWN_LATER }))).changed).toBe(true);
});
