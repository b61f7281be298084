import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { modules } from '../../modules/index.ts';
import { commandOf } from '../../src/cli/commands/module.ts';
import { parse } from '../../src/cli/invocation.ts';
import { commandLine } from '../../src/cli/reference/examples.ts';
import { generatedFiles, PAGES } from '../../src/cli/reference/files.ts';
import { checkTask } from '../../src/core/index.ts';
import { useCli } from '../support/cli.ts';

const cli = useCli();

test('the generated files are current; `npm run generate` renews them', () => {
  const files = generatedFiles();
  const pages = readdirSync(PAGES).map((name) => `${PAGES}/${name}`);
  expect(pages.toSorted()).toEqual([...files.keys()].filter((path) => path.startsWith(PAGES)).toSorted());
  expect([...files].filter(([path, text]) => readFileSync(path, 'utf8') !== text).map(([path]) => path)).toEqual([]);
});

test('every example means the same when its command line is pasted into a shell', () => {
  for (const module of Object.values(modules)) {
    for (const { args } of module.examples ?? []) {
      const script = `printf '%s\\0' first ${commandLine(module, args)}`;
      const argv = execFileSync('sh', ['-c', script], { encoding: 'utf8' }).split('\0').slice(1, -1);
      const { typed } = parse(commandOf(module), argv);
      // On a command line an id is digits, which a reference falls back on.
      const spelt = (given) => JSON.stringify(checkTask(module, given)).replace(/"(\d+)"/g, '$1');
      expect(JSON.parse(spelt(typed))).toEqual(JSON.parse(spelt(args)));
    }
  }
});

test('the schema offers each module with its options and choices, and all its references resolve', () => {
  const text = generatedFiles().get('docs/playbook.schema.json') as string;
  const { definitions } = JSON.parse(text);
  expect(definitions.play_or_task.properties['awx.awx.team']).toEqual({ $ref: '#/definitions/module_team' });
  expect(definitions.module_team.properties.state.anyOf[0].enum).toEqual(['present', 'absent', 'exists', 'enforced']);
  expect(definitions.module_workflow_job_template.properties.workflow_nodes.items.properties).toHaveProperty('related');
  for (const [, name] of text.matchAll(/"#\/definitions\/(\w+)"/g)) expect(name in definitions).toBe(true);
});

test.each([
  ['te', 'team'],
  ['team --org', '--organization'],
  ['team --name x --state a', 'absent'],
  ['project --no-w', '--no-wait'],
  ['get inventori', 'inventories'],
  ['get teams -o y', 'yaml'],
  ['team --args ', ''],
])('bash completes "%s"', async (line, expected) => {
  const words = `towerkit ${line}`.split(' ');
  const call = `COMP_WORDS=("$@"); COMP_CWORD=${words.length - 1}; _towerkit; printf %s "\${COMPREPLY[*]}"`;
  const script = cli().write('complete.sh', `${(await cli().run('completion bash')).stdout}\n${call}`);
  expect(execFileSync('bash', [script, ...words], { encoding: 'utf8' })).toBe(expected);
});
