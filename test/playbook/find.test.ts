import { chmodSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { usePlaybooks } from './harness.ts';

const { cli, write, run, pass } = usePlaybooks();

beforeEach(() => {
  write({ 't/a.yml': 'one\ntwo\n', 't/b.txt': 'x'.repeat(2048), 't/.c.yml': '', 't/d/e.yml': '', 't/d/f/g.yml': '' });
  const at = (name: string) => join(cli().dir, 't', name);
  symlinkSync('d/f', at('link'));
  utimesSync(at('b.txt'), 1e9, 1e9);
  chmodSync(at('a.yml'), 0o640);
});

// ansible-core 2.17 finds the same files.
const CASES: [string, string][] = [
  ['', 'a.yml b.txt'],
  ['patterns: "*.yml,*.md", hidden: true', '.c.yml a.yml'],
  ['patterns: "*.yml", recurse: true', 'a.yml d/e.yml d/f/g.yml'],
  ['patterns: "*.yml", recurse: true, depth: 2', 'a.yml d/e.yml'],
  ['patterns: "g*", recurse: true, follow: true', 'd/f/g.yml link/g.yml'],
  ['patterns: ["[ae]\\\\."], excludes: [e], use_regex: true, recurse: true', 'a.yml'],
  ['file_type: directory, recurse: true', 'd d/f'],
  ['file_type: link', 'link'],
  ['file_type: any, size: 1k', 'b.txt d link'],
  ['size: -8', 'a.yml'],
  ['age: 2w', 'b.txt'],
  ['age: -1d', 'a.yml'],
  ['contains: tw', 'a.yml'],
  ['contains: wo', ''],
  ['contains: "e\\\\ntw", read_whole_file: true', 'a.yml'],
  ['mode: "0640"', 'a.yml'],
  ['mode: g=r, exact_mode: false', 'a.yml'],
];

test('each option chooses its files', async () => {
  const tasks = CASES.flatMap(([options]) => [
    `- {find: {paths: t, ${options}}, register: found}`,
    `- debug: {msg: "{{ found.files | map(attribute='path') | join(' ') | replace('t/', '') }}"}`,
  ]);
  const { said } = await pass(tasks.join('\n'));
  expect(CASES.map(([options], index) => [options, said[index]])).toEqual(CASES);
});

test('the result describes each file, and a path that is no folder is a warning', async () => {
  const { said, stderr } = await pass(`
    - {find: {paths: [t, missing], patterns: a.yml, get_checksum: true}, register: found}
    - debug: {msg: "{{ found }}"}
  `);
  const checksum = 'c708d7ef841f7e1748436b8ef5670d0b2de1a227';
  expect(said[0]).toMatchObject({
    changed: false,
    matched: 1,
    examined: 5,
    files: [{ path: 't/a.yml', mode: '0640', size: 8, isreg: true, checksum }],
    skipped_paths: { missing: expect.any(String) },
  });
  expect(stderr).toContain('find could not search missing');
});

test('a link back to a folder around it is not followed', async () => {
  symlinkSync('..', join(cli().dir, 't/d/up'));
  const { said } = await pass(`
    - {find: {paths: t, patterns: a.yml, recurse: true, follow: true}, register: found}
    - debug: {msg: "{{ found.matched }}"}
  `);
  expect(said).toEqual([1]);
});

test.each([
  ['age: 3y', /age: must be a whole number/],
  ['encoding: latin-1', /encoding: this option is not supported/],
])('%s is refused', async (option, message) => {
  expect((await run(`- find: {paths: t, ${option}}`)).all).toMatch(message);
});
