import fc from 'fast-check';
import { markdownOf } from '../../src/sync/markdown/index.ts';
import { useCli } from '../support/cli.ts';
import { smallEstate, syncOn } from './harness.ts';

const cli = useCli();
const server = () => syncOn(cli().sandbox);

/** The comment without its code, read as CommonMark reads fences. A fence that is not closed stays in. */
const proseOf = (text: string) =>
  text.replace(/^(`{3,})\w+\n(?:.*\n)*? {0,3}\1`* *$/gm, '').replace(/<code>[\p{L}\p{N} &#;]*<\/code>/gu, '');
const graphIn = (text: string) =>
  /```mermaid\n(.*?)\n```/s
    .exec(text)[1]
    .split('\n')
    .map((line) => line.trim());

const reportWith = (changes, more = {}) => ({
  changed: true,
  counts: { ok: 0, changed: 0, failed: 0, skipped: 0 },
  objects: { create: 0, update: 0, delete: 0, run: 0 },
  ...{ changes, failures: [], skips: [], unchecked: [], undeclared: [], warnings: [], ...more },
});

const workflow = (nodes) => ({
  controller_workflows: [
    { name: 'W', organization: 'Default', destroy_current_nodes: true, simplified_workflow_nodes: nodes },
  ],
});
const job = (identifier, more = {}) => ({ identifier, unified_job_template: 'Demo Job Template', ...more });

test('counts come first, then deletions with their effects, then the folded rest', async () => {
  await server().apply(smallEstate());
  cli().write(
    'a.yml',
    `controller_inventories: [{name: Acme servers, organization: Acme, state: absent}]
controller_user_accounts: [{user: bob, password: "pa<ss>w0rd"}]
controller_gadgets: [{name: x}]`,
  );
  const { stdout, code } = await cli().run('plan a.yml --format markdown --detailed-exitcode');
  expect(code).toBe(3);
  expect(stdout).toMatch(
    /^### Plan: 1 to create, 0 to update, 1 to delete\n.*#### Deletions.*\n- +also deletes host "web1".*\n! +leaves job_template.*<details>.*\n\+ user "bob".*Warnings \(1\).*<\/details>\n$/s,
  );
  expect(stdout).not.toContain('w0rd');
  expect((await cli().run('plan a.yml --format markdown --json')).json.markdown).toBe(stdout);
  expect((await cli().run('plan a.yml --format json')).json).toEqual((await cli().run('plan a.yml --json')).json);
  expect((await cli().run('apply a.yml --format markdown --yes')).stdout).toMatch(
    /^### Applied: 1 created, 0 updated, 1 deleted/,
  );
  expect(await cli().run('plan nowhere --format markdown')).toMatchObject({ code: 1, stdout: '' });
  await expect(server().plan('a.yml', { format: 'html' })).rejects.toThrow('format: must be one of');
});

test('a changed workflow is drawn whole, with what changes marked', async () => {
  const ask = { identifier: 'ask', approval_node: { name: 'Go' }, success_nodes: ['run'] };
  const first = workflow([
    job('build', { success_nodes: ['ask'], failure_nodes: ['old'] }),
    ask,
    job('run', { success_nodes: ['tell'] }),
    job('tell'),
    job('old'),
  ]);
  const created = await server().apply(first, { format: 'markdown' });
  expect(graphIn(created.markdown)).toEqual(
    expect.arrayContaining(['n1{{"ask<br>Go<br>(added)"}}:::added', 'n1 ==>|"success (added)"| n2']),
  );
  expect((await server().plan(first, { format: 'markdown' })).markdown).toBe(
    '### No changes: the server is as declared\n',
  );
  expect(await server().plan(first)).not.toHaveProperty('markdown');

  const second = workflow([
    job('build', { success_nodes: ['ask', 'run'] }),
    { ...ask, approval_node: { name: 'Go', timeout: 60 } },
    job('run', { always_nodes: ['tell'] }),
    job('tell', { all_parents_must_converge: true }),
    job('new'),
  ]);
  const planned = graphIn((await server().plan(second, { format: 'markdown' })).markdown);
  const names = new Map(
    planned.flatMap((line) => [...line.matchAll(/^(n\d)\W+"(\w+)</g)].map(([, id, name]) => [id, name])),
  );
  const named = planned
    .filter((line) => /^n\d/.test(line))
    .map((line) => line.replace(/\bn\d\b/g, (id) => names.get(id)));
  expect(named.sort()).toEqual([
    'ask -->|"success"| run',
    'ask{{"ask<br>Go<br>(changed)"}}:::changed',
    'build -->|"success"| ask',
    'build -.->|"failure (removed)"| old',
    'build ==>|"success (added)"| run',
    'build["build<br>Demo Job Template"]',
    'new["new<br>Demo Job Template<br>(added)"]:::added',
    'old["old<br>Demo Job Template<br>(removed)"]:::removed',
    'run ==>|"always (changed from success)"| tell',
    'run["run<br>Demo Job Template"]',
    'tell["tell<br>Demo Job Template<br>(changed)"]:::changed',
  ]);
  expect(graphIn((await server().apply(second, { format: 'markdown' })).markdown)).toEqual(planned);
});

test('no name or value leaves its code', () => {
  const pieces = [
    '`',
    '```',
    '~~~',
    '\n',
    '\r',
    '\u2028',
    '|',
    '</details>',
    '"',
    '%%',
    'end',
    '@me',
    '#1',
    ':+1:',
    ' ',
    'direction LR',
    '$$',
    '-->',
    '_',
  ];
  const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 8 }).map((parts) => `x${parts.join('')}`);
  const commentOn = (text: string) => {
    const change = {
      type: 'team',
      name: text,
      title: text,
      fields: [{ path: text, before: `${text}\na\nb`, after: `${text}\na\nc` }],
    };
    const deletion = {
      ...change,
      action: 'delete',
      along: [{ type: 'host', count: 1, titles: [text] }],
      broken: [{ title: text, lacks: text }],
    };
    const notes = [{ item: text, msg: text, what: text, location: { file: text } }];
    const graph = { title: text, nodes: [{ identifier: text, runs: text, approval: false, mark: 'added' }], edges: [] };
    return markdownOf(
      reportWith([{ ...change, action: 'update' }, deletion], {
        warnings: [text],
        unchecked: notes,
        undeclared: notes,
      }),
      [graph],
    );
  };
  const property = fc.property(texts, (text) => {
    expect(proseOf(commentOn(text))).toBe(proseOf(commentOn('x')));
    const [, node] = graphIn(commentOn(text));
    expect(node).toMatch(/^n0\["(([\w ]|#\d+;)+<br>){2}\(added\)"\]:::added$/);
    expect(node).not.toContain('direction ');
  });
  fc.assert(property, { seed: 13, numRuns: 200 });
  expect(proseOf(commentOn('x'))).not.toMatch(/`|x/);
});

test.each([
  [3, 5000, 3],
  [900, 5000, 900],
  [5000, 10, undefined],
])('with %i deletions and %i other changes, deletions are cut last', (deletions, others, kept) => {
  const many = (count: number, action: string) =>
    Array.from({ length: count }, (_, index) => ({
      action,
      type: 'host',
      name: `${action}-${index}.example.org`,
      fields: [],
    }));
  const huge = {
    action: 'update',
    type: 'host',
    name: 'huge',
    fields: [{ path: 'variables', after: '`'.repeat(70_000) }],
  };
  const text = markdownOf(
    reportWith([huge, ...many(others, 'create'), ...many(deletions, 'delete')], { warnings: ['Mind this.'] }),
    [],
  );
  expect(text.length).toBeLessThanOrEqual(65_000);
  expect(text.length).toBeGreaterThan(64_000);
  expect(proseOf(text)).toMatch(/^[^`]*Cut to fit[^\n]*\n$/);
  expect(text.split('<details>').length).toBe(text.split('</details>').length);
  expect(text.match(/^- host/gm).length).toBe(kept ?? Number(/Deletions \((\d+) of 5000/.exec(text)[1]));
  expect(['create-0.', 'Mind this.'].map((part) => text.includes(part))).toEqual([Boolean(kept), Boolean(kept)]);
});
