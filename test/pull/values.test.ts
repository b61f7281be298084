import { usePull, yaml } from './harness.ts';

const { api, idOf, given, pull, patch, read, expectNoDrift, succeed } = usePull();

const ACME = yaml`
  ---
  # Everything of Acme.
  controller_organizations:
    - name: Acme   # the company

  controller_projects:
    - name: Site
      organization: Acme
      scm_type: git
      scm_url: 'https://github.com/ansible/ansible-tower-samples'

  controller_inventories:
    - {name: Prod, organization: Acme, description: "Live"}
    - name: Test
      organization: Acme
      variables: |
        # Where it is.
        zone: a   # near
        size: 1

  controller_credentials:
    - {name: Login, organization: Acme, credential_type: Machine}
    - {name: Spare, organization: Acme, credential_type: Machine}

  controller_templates:
    - name: Deploy
      project: Site++Acme
      playbook: hello_world.yml
      inventory: Prod
      credentials: [Login]
      limit: 'web'  # only these
      job_tags: [a, b]
      forks: "5"
      become_enabled: yes
      extra_vars:
        retries: 3 # enough
        mode: fast
      survey:
        spec:
          # Asked first.
          - {variable: stage, question_name: Stage, type: text, required: false}
          - variable: size
            question_name: Size
            type: integer
            required: true

  controller_workflows:
    - name: Rollout
      organization: Acme
      simplified_workflow_nodes:
        - identifier: ask
          approval_node: {name: "Go?", timeout: 60}
          success_nodes: [run]
        - identifier: run   # the real work
          unified_job_template: Deploy
`;

const template = (body) => () => patch('job_templates', 'Deploy', body);
const survey = (change) => async () => {
  const path = `job_templates/${await idOf('job_templates', 'Deploy')}/survey_spec/`;
  const old = await api(path);
  await api(path, 'POST', { ...old, spec: change(old.spec) });
};
const task = (words: string) => () => succeed(words);

test.each([
  ['a quoted text', template({ limit: "db's" }), "'web'  #", "'db''s'  #"],
  ['a text in braces', () => patch('inventories', 'Prod', { description: 'a, b' }), '"Live"', '"a, b"'],
  ['a number', template({ forks: 7 }), '"5"', '7'],
  ['a switch that is back at its default', template({ become_enabled: false }), 'enabled: yes', 'enabled: no'],
  ['tags that are written as a list', template({ job_tags: 'a,c' }), '[a, b]', '[a, c]'],
  ['an option that the item lacks', template({ timeout: 9 }), 'required: true\n', 'required: true\n    timeout: 9\n'],
  ['a text that looks like a template', template({ limit: '{{ x }}' }), "'web'", "!unsafe '{{ x }}'"],
  ['a reference', task('job_template --name Deploy --inventory Test'), 'inventory: Prod', 'inventory: Test'],
  ['a list of references', task('job_template --name Deploy --credentials Spare'), '[Login]', '[Spare]'],
  ['one variable', template({ extra_vars: '{"mode": "fast", "retries": 4}' }), 'retries: 3', 'retries: 4'],
  ['a variable that is gone', template({ extra_vars: 'mode: fast' }), 'retries: 3 # enough', '# enough'],
  ['variables in a text', () => patch('inventories', 'Test', { variables: 'size: 1\nzone: b' }), 'zone: a', 'zone: b'],
  ['a question', survey(([a, b]) => [a, { ...b, required: false }]), 'required: true', 'required: false'],
  [
    'the order of the questions',
    survey(([a, b]) => [b, a]),
    /( +# Asked first.\n)(.*\n)((?:.*\n){4})/,
    (_, comment, stage, size) => size + comment + stage,
  ],
  [
    'an approval',
    async () => {
      const [node] = (await api('workflow_job_template_nodes/?identifier=ask')).results;
      await api(`workflow_approval_templates/${node.unified_job_template}/`, 'PATCH', { timeout: 5 });
    },
    'timeout: 60',
    'timeout: 5',
  ],
  [
    'a node that is deleted',
    task('workflow_job_template_node --workflow Rollout --identifier run --state absent'),
    /\[run\]\n.*\n.*\n/,
    '[]\n      # the real work\n',
  ],
])('pull edits %s, and no other byte', async (_, edit, from, to) => {
  await given(ACME);
  await edit();
  expect((await pull('--json')).json).toMatchObject({ changed: true, left: [], missing: [] });
  expect(read()).toBe(ACME.replace(from, to));
  await expectNoDrift();
});

test('a value that is only spelt in another way than a dump would is no difference', async () => {
  await given(ACME);
  expect((await pull()).stdout).toBe('No changes: the files are as the server is.\n');
  expect(read()).toBe(ACME);
});

test.each([
  ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ['a byte order mark', (text) => `\ufeff${text}`],
  ['no final newline', (text) => text.trimEnd()],
  ['blank lines', (text) => `\n\n${text}\n\n`],
  ['an end marker', (text) => `${text}...\n`],
  ['lists at the margin', (text) => text.replace(/^ {2}/gm, '')],
])('a file with %s gets the same edits', async (_, saved) => {
  await given(saved(ACME));
  await patch('job_templates', 'Deploy', { limit: 'db' });
  const [node] = (await api('workflow_job_template_nodes/?identifier=run')).results;
  await api(`workflow_job_template_nodes/${node.id}/`, 'PATCH', { all_parents_must_converge: true });
  await pull();
  expect(read()).toBe(saved(`${ACME.replace("'web'", "'db'")}        all_parents_must_converge: true\n`));
});

test('a JSON file stays JSON', async () => {
  const json = (teams) =>
    JSON.stringify({ controller_organizations: [{ name: 'Acme' }], controller_teams: teams }, null, 4);
  const ops = { name: 'Ops', organization: 'Acme' };
  await given({ 'acme.json': json([ops]) });
  await patch('teams', 'Ops', { description: 'On call' });
  await succeed('team --name Dev --organization Acme');
  await pull();
  expect(read('acme.json')).toBe(
    json([
      { ...ops, description: 'On call' },
      { ...ops, name: 'Dev' },
    ]),
  );
});

test('a file that export wrote keeps its form', async () => {
  await given(ACME);
  const exported = JSON.stringify((await succeed('export --job-templates Deploy --json')).json.assets, null, 2);
  await given({ 'acme.yml': ACME.replace(/controller_templates:.*?\n\n/s, ''), 'export.json': exported });
  await patch('job_templates', 'Deploy', { limit: 'db' });
  expect((await pull('--json')).json.left).toEqual([]);
  expect(read('export.json')).toBe(exported.replace('"limit": "web"', '"limit": "db"'));
  await expectNoDrift();
});

test('each copy of an item that is declared twice is edited', async () => {
  const teams = 'controller_teams: [{name: Ops, organization: Acme}]\n';
  await given({ 'acme.yml': `controller_organizations: [{name: Acme}]\n${teams}`, 'copy.yml': teams });
  await patch('teams', 'Ops', { description: 'x' });
  await pull();
  expect(read('copy.yml')).toBe(teams.replace('}', ', description: x}'));
  await expectNoDrift();
});

test('an item that is to be absent, and exists again, is declared as present', async () => {
  const text =
    'controller_organizations: [{name: Acme}]\ncontroller_teams:\n- {name: Ops, organization: Acme, state: absent}\n';
  await given(text);
  await succeed('team --name Ops --organization Acme');
  await pull();
  expect(read()).toBe(text.replace('absent', 'present'));
});

test('a setting is edited where it stands, and a new one joins the others', async () => {
  await given('controller_settings:\n  settings:\n    MAX_FORKS: 50 # few\n');
  await api('settings/all/', 'PATCH', { MAX_FORKS: 60, SESSION_COOKIE_AGE: 999 });
  await succeed('pull config --only settings/MAX_FORKS --only settings/SESSION_COOKIE_AGE');
  expect(read()).toBe('controller_settings:\n  settings:\n    MAX_FORKS: 60 # few\n    SESSION_COOKIE_AGE: 999\n');
});

test('a boolean keeps its words', async () => {
  const text = yaml`
    controller_organizations: [{name: Acme}]
    controller_inventories:
      - {name: Prod, organization: Acme, variables: {a: yes, b: False, c: true, d: 'on'}}
  `;
  await given(text);
  await patch('inventories', 'Prod', { variables: '{"a": false, "b": true, "c": false, "d": true}' });
  await pull();
  expect(read()).toContain('{a: no, b: True, c: false, d: true}');
});

test('questions that change places take their comments along, and both get the same edit', async () => {
  const start = yaml`
    controller_organizations: [{name: Acme}]
    controller_workflows:
    - name: Flow
      organization: Acme
      survey_spec:
        name: ''
        description: ''
        spec:
  `;
  const ask = (variable: string) => ({ variable, question_name: 'Q', type: 'text', required: false });
  const lines = (name: string) =>
    `    # Above ${name}.\n    - variable: ${name}\n      question_name: Q\n      type: text\n      required: false\n      # Below ${name}.\n`;
  await given(start + lines('a') + lines('b'));
  const spec = ['b', 'a'].map((name) => ({ ...ask(name), min: 1 }));
  const flow = await idOf('workflow_job_templates', 'Flow');
  await api(`workflow_job_templates/${flow}/survey_spec/`, 'POST', { name: '', description: '', spec });
  expect((await pull('--json')).json.left).toEqual([]);
  expect(read().replaceAll('      min: 1\n', '')).toBe(start + lines('b') + lines('a'));
  await expectNoDrift();
});
