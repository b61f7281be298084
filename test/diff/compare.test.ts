import fc from 'fast-check';
import { modules } from '../../modules/index.ts';
import { Numeral } from '../../src/base/values.ts';
import { catalogOf } from '../../src/core/index.ts';
import { bodyOf, compareFields, fieldChangesOf, memberSteps } from '../../src/diff/index.ts';
import { renderChanges } from '../../src/diff/render.ts';

const MASK = '$encrypted$';
const catalog = catalogOf(modules);
function compare(endpoint, stored, wanted, updateSecrets = true) {
  const values = compareFields({ catalog, known: () => undefined }, endpoint, { id: 1, ...stored }, wanted, {
    updateSecrets,
  });
  return { body: bodyOf(catalog.kind(endpoint), values), fields: fieldChangesOf(catalog, endpoint, values, new Map()) };
}
const instanceGroups = catalog.relation(catalog.kind('job_templates'), 'instance_groups');
const question = { variable: 'stage', question_name: 'Stage', type: 'multiplechoice', required: true };

test.each([
  ['trimmed text', 'teams', { description: 'a' }, { description: ' a\n' }],
  ['an omitted field', 'teams', { description: 'a' }, { description: undefined }],
  ['null and empty', 'inventories', { host_filter: null }, { host_filter: '' }],
  ['YAML and a map', 'hosts', { variables: '# note\nb: yes\na: 1' }, { variables: { a: 1, b: true } }],
  ['a whole float', 'hosts', { variables: '{"a": 1.0}' }, { variables: { a: new Numeral('1.0') } }],
  ['no variables', 'hosts', { variables: '---' }, { variables: {} }],
  ['a mask as a variable', 'hosts', { variables: `{"a": "${MASK}"}` }, { variables: { a: MASK } }],
  ['an empty input', 'credentials', { inputs: { username: 'a', become_method: '' } }, { inputs: { username: 'a' } }],
  [
    'a default input type',
    'credential_types',
    { inputs: { fields: [{ id: 'a', type: 'string' }] } },
    { inputs: { fields: [{ id: 'a' }] } },
  ],
  [
    'an UNTIL in summer time',
    'schedules',
    { rrule: 'DTSTART;TZID=Europe/Oslo:20400101T030000 RRULE:FREQ=DAILY;UNTIL=20400601T010000Z' },
    { rrule: 'DTSTART;TZID=Europe/Oslo:20400101T030000\nRRULE:FREQ=DAILY;UNTIL=20400601T030000\n' },
  ],
  [
    'an UNTIL in a summer that the server does not know of',
    'schedules',
    { rrule: 'DTSTART;TZID=Europe/Oslo:20400101T030000 RRULE:FREQ=DAILY;UNTIL=20400601T020000Z' },
    { rrule: 'DTSTART;TZID=Europe/Oslo:20400101T030000 RRULE:FREQ=DAILY;UNTIL=20400601T030000' },
  ],
  [
    'choices as lines or a list, and an empty key that a form filled in',
    'job_templates',
    { survey_spec: { name: '', description: '', spec: [{ ...question, choices: 'a\nb', min: null }] } },
    { survey_spec: { spec: [{ ...question, choices: ['a', 'b'] }] } },
  ],
])('%s is no change', (_, endpoint, stored, wanted) => {
  expect(compare(endpoint, stored, wanted)).toEqual({ body: {}, fields: [] });
});

test.each([
  [{ enabled: true }, { enabled: false }, { path: 'enabled', before: true, after: false }],
  [{ forks: null }, { forks: 0 }, { path: 'forks', after: 0 }],
  [{ variables: '{"a": 1, "b": 2}' }, { variables: { a: 1 } }, { path: 'variables.b', before: 2 }],
  [{ variables: '{}' }, { variables: { a: null } }, { path: 'variables.a', after: null }],
  [{ variables: '{"a": "1"}' }, { variables: { a: 1 } }, { path: 'variables.a', before: '1', after: 1 }],
  [
    { variables: 'db_password: old' },
    { variables: { db_password: 'new' } },
    { path: 'variables.db_password', before: '********', after: '********' },
  ],
  [
    { project: 3, summary_fields: { project: { id: 3, name: 'Old' } } },
    { project: { id: 4, type: 'project', name: 'New' } },
    { path: 'project', before: 'Old', after: 'New' },
  ],
  [
    { project: 3, summary_fields: { project: { id: 3, name: 'Old' } } },
    { project: null },
    { path: 'project', before: 'Old' },
  ],
])('from %j to %j is a change', (stored, wanted, change) => {
  expect(compare('things', stored, wanted).fields).toEqual([change]);
});

test('the last digit of a long number counts', () => {
  const { body } = compare(
    'hosts',
    { variables: '{"a": 12345678901234567890}' },
    { variables: { a: new Numeral('12345678901234567891') } },
  );
  expect(body).toEqual({ variables: '{"a": 12345678901234567891}' });
});

describe('a masked secret', () => {
  const stored = { inputs: { username: 'a', pin: MASK } };

  test('is rewritten, and the diff says why without showing it', () => {
    const { body, fields } = compare('credentials', stored, { inputs: { username: 'a', pin: '4711' } });
    expect(body).toEqual({ inputs: { username: 'a', pin: '4711' } });
    expect(fields).toEqual([
      { path: 'inputs.pin', before: '********', after: '********', note: expect.stringContaining('update_secrets') },
    ]);
  });

  test('is kept through another edit when update_secrets is off', () => {
    expect(compare('credentials', stored, { inputs: { username: 'b', pin: '4711' } }, false).body).toEqual({
      inputs: { username: 'b', pin: MASK },
    });
  });

  test('is never sent as a mask where none is stored', () => {
    expect(compare('credentials', { inputs: {} }, { inputs: { username: 'a', pin: MASK } }).body).toEqual({
      inputs: { username: 'a' },
    });
  });

  test('in a survey follows its question when the order changes', () => {
    const secret = { variable: 'pin', type: 'password', default: MASK };
    const { body, fields } = compare(
      'job_templates',
      { survey_spec: { spec: [secret, question] } },
      { survey_spec: { spec: [question, { ...secret, default: 'x' }] } },
      false,
    );
    expect(body.survey_spec).toMatchObject({ spec: [question, secret] });
    expect(fields.map(({ path }) => path)).toEqual(['survey_spec.order']);
  });
});

test('detaching and then attaching gives the wanted order, and leaves a right list alone', () => {
  const list = fc.uniqueArray(fc.nat(6)).map((ids) => ids.map((id) => ({ id })));
  const property = fc.property(list, list, (current, wanted) => {
    const { detach, attach } = memberSteps(instanceGroups, current, wanted, 'set');
    expect([...current.filter((member) => !detach.includes(member)), ...attach]).toEqual(wanted);
    expect(memberSteps(instanceGroups, wanted, wanted, 'set')).toEqual({ detach: [], attach: [] });
  });
  fc.assert(property, { seed: 1 });
});

test('a diff groups changes by object, compares long text by line, and cannot drive the terminal', () => {
  const team = { type: 'team', name: 'O\u009bps', id: 1, parent: 'Ac\nme' };
  expect(
    renderChanges([
      { ...team, action: 'update', fields: [{ path: 'description', before: 'a\nb\nc', after: 'a\nx\nc' }] },
      { ...team, action: 'associate', fields: [{ path: 'roles', after: 'read' }] },
    ]),
  ).toEqual([
    '~ team "O\\u009bps" in Ac\\nme',
    '    ~ description:',
    '        -b',
    '        +x',
    '    + roles: "read"',
  ]);
});

test('a key that holds a dot has another path than a nested key', () => {
  const pathsOf = (variables) => compare('hosts', { variables: '' }, { variables }).fields.map(({ path }) => path);
  expect(pathsOf({ a: { b: 1 } })).toEqual(['variables.a.b']);
  expect(pathsOf({ 'a.b': 1 })).toEqual(['variables["a.b"]']);
  expect(pathsOf({ '["a.b"]': 1, '': 2 })).toEqual(['variables["[\\"a.b\\"]"]', 'variables[""]']);
});
