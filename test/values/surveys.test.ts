import { type Harness, openHarness } from '../support/harness.ts';

let harness: Harness;
beforeEach(async () => {
  harness = await openHarness();
});
afterEach(() => harness.close());

const question = { variable: 'pin', question_name: 'PIN', type: 'text', required: false };
const password = { ...question, type: 'password' };

/** Writes a survey of one question, and gives whether that was a change and what the server then has. */
async function write(given, more = {}) {
  const args = { name: 'Asking', organization: 'Default', survey_spec: { spec: [given] }, ...more };
  const { changed, id } = await harness.run('workflow_job_template', args);
  return [changed, (await harness.api(`workflow_job_templates/${id}/survey_spec/`)).spec[0]];
}

test.each([
  { default: 'all' },
  { default: '' },
  { choices: 'a\nb' },
  { min: 0 },
  { max: 9 },
  { question_description: 'Why' },
])('%j goes when it is taken out of a question', async (extra) => {
  await write({ ...question, ...extra });
  expect(await write(question)).toEqual([true, question]);
  expect(await write(question)).toEqual([false, question]);
});

test('a question that is not whole edits the stored one', async () => {
  await write({ ...question, default: 'all' });
  expect(await write({ variable: 'pin', max: 9 })).toEqual([true, { ...question, default: 'all', max: 9 }]);
});

describe("a password's stored default", () => {
  const masked = { ...password, default: '$encrypted$' };
  beforeEach(() => write({ ...password, default: 'hush-hush', max: 20 }));

  test.each([
    ['$encrypted$', masked, {}],
    ['another value and update_secrets: false', { ...password, default: 'other-hush' }, { update_secrets: false }],
    ['no value and update_secrets: false', password, { update_secrets: false }],
  ])('stays with %s', async (_, given, more) => {
    expect(await write(given, more)).toEqual([true, masked]);
    expect(await write(given, more)).toEqual([false, masked]);
  });

  test.each([
    ['is taken out', password, {}],
    ['is null', { ...password, default: null }, { update_secrets: false }],
  ])('goes when it %s', async (_, given, more) => {
    expect(await write(given, more)).toEqual([true, password]);
    expect(await write(given, more)).toEqual([false, password]);
  });
});
