import { once } from 'node:events';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text as readAll } from 'node:stream/consumers';
import { usePlaybooks } from './harness.ts';

const { cli, write, run, pass } = usePlaybooks();
const path = (name: string) => join(cli().dir, name);
const read = (name: string) => readFileSync(path(name), 'utf8');

const FILES = `
  - file: {path: out/deep, state: directory, mode: u=rwx,go=}
  - copy: {dest: out/data, content: {a: 1}, mode: "0640"}
  - copy: {src: tree, dest: out/}
  - template: {src: note.j2, dest: out/note}
  - file: {src: note, dest: out/link, state: link}
  - lineinfile: {path: out/lines, line: a, create: true}
`.replace('u=rwx,go=', '"u=rwx,go="');

test('file tasks change once, and in check mode predict that and write nothing', async () => {
  write({ 'files/tree/sub/leaf': 'leaf', 'templates/note.j2': '{{ 6 * 7 }}\n' });
  expect((await pass(FILES, '--check')).stdout).toMatch(/changed=6 /);
  expect(existsSync(path('out'))).toBe(false);
  expect((await pass(FILES)).stdout).toMatch(/changed=6 /);
  expect((await pass(FILES)).stdout).toMatch(/changed=0 /);
  expect(['data', 'tree/sub/leaf', 'link', 'lines'].map((name) => read(`out/${name}`))).toEqual([
    '{"a": 1}',
    'leaf',
    '42\n',
    'a\n',
  ]);
  expect(['out/deep', 'out/data'].map((name) => statSync(path(name)).mode & 0o777)).toEqual([0o700, 0o640]);
});

test('a file that fails validation is left as it was', async () => {
  write({ conf: 'old' });
  const { code } = await run('- copy: {dest: conf, content: new, validate: grep -q old %s}');
  expect([code, read('conf')]).toEqual([2, 'old']);
});

test.each([
  ['regexp: "^a=", line: a=9', 'a=1\nb=2\na=9\n'],
  ['regexp: "^a=", line: a=9, firstmatch: true', 'a=9\nb=2\na=3\n'],
  ["regexp: '^b=(?P<n>.)', line: 'c=\\g<n>', backrefs: true", 'a=1\nc=2\na=3\n'],
  ['line: x, insertbefore: "^b"', 'a=1\nx\nb=2\na=3\n'],
  ['line: x, insertbefore: BOF', 'x\na=1\nb=2\na=3\n'],
  ['line: x', 'a=1\nb=2\na=3\nx\n'],
  ['line: b=2', 'a=1\nb=2\na=3'],
  ['search_string: a=, state: absent', 'b=2\n'],
])('lineinfile with %s', async (options, expected) => {
  write({ conf: 'a=1\nb=2\na=3' });
  await pass(`- lineinfile: {path: conf, ${options}}`);
  expect(read('conf')).toBe(expected);
});

test('command passes words without a shell, and shell keeps its text', async () => {
  const { said } = await pass(`
    - {command: "echo 'a;  b' c=d $WHO creates=nothing", environment: {WHO: ann}, register: a}
    - {shell: 'cat; echo "it''s" >&2', args: {stdin: in}, register: b}
    - {command: no-such-program, register: c, ignore_errors: true}
    - {command: {argv: [echo, x], creates: "site.*"}, register: d}
    - debug: {msg: "{{ [a.stdout, b.stdout, b.stderr, c.rc, d.changed] }}"}
  `);
  expect(said).toEqual([['a;  b c=d ann', 'in', "it's", 2, false]]);
});

test('a command that outstays timeout or async is stopped', async () => {
  const { said } = await pass(`
    - {shell: sleep 30, async: 1, poll: 0, register: left}
    - {shell: sleep 30, timeout: 1, ignore_errors: true, register: slow}
    - {async_status: {jid: "{{ left.ansible_job_id }}"}, register: job, until: job.finished, delay: 0.1, ignore_errors: true}
    - debug: {msg: "{{ [slow.msg, job.msg] }}"}
  `);
  expect(said).toEqual([[expect.stringContaining('timeout of 1'), expect.stringContaining('did not complete')]]);
});

test('uri sends JSON, answers a demand for a login, and keeps credentials from another origin', async () => {
  const serve = async () => {
    const server = createServer(async (request, response) => {
      const { url, headers } = request;
      if (url === '/private' && !headers.authorization) response.writeHead(401).end();
      else if (url.startsWith('/to?')) response.writeHead(302, { location: url.slice(4) }).end();
      else
        response
          .writeHead(200, { 'content-type': 'application/json' })
          .end(JSON.stringify([await readAll(request), 'authorization' in headers]));
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    return { server, url: `http://127.0.0.1:${server.address().port}` };
  };
  const [home, away] = [await serve(), await serve()];
  const { said } = await pass(`
    - {uri: {url: "${home.url}/private", method: post, body: {a: 1}, body_format: json, user: u, password: pw}, register: a}
    - {uri: {url: "${home.url}/to?${away.url}/", headers: {Authorization: Bearer abcdef}}, register: b}
    - {uri: {url: "${home.url}/private"}, register: c, ignore_errors: true}
    - debug: {msg: "{{ [a.json, b.json, b.redirected, c.status, c.failed] }}"}
  `).finally(() => [home, away].map(({ server }) => server.close()));
  expect(said).toEqual([[['{"a": 1}', true], ['', false], true, 401, true]]);
});

test('include_vars reads a folder in order, and stat describes a file', async () => {
  write({ 'vars/all/1.yml': 'a: 1\nb: "{{ a }}"', 'vars/all/2.yml': 'a: 2' });
  const { said } = await pass(`
    - include_vars: {dir: all}
    - {stat: {path: vars/all/2.yml}, register: found}
    - debug: {msg: "{{ [b, found.stat.size, found.stat.mode, found.stat.checksum == 'a: 2' | hash] }}"}
  `);
  expect(said).toEqual([[2, 4, '0600', true]]);
});

test.each([
  ["query('sequence', '2-6/2:n%02d')", ['n02', 'n04', 'n06']],
  ["query('sequence', start=3, count=2, stride=-1)", ['3', '2']],
  [
    "query('nested', [1, 2], 'x')",
    [
      [1, 'x'],
      [2, 'x'],
    ],
  ],
  [
    "query('together', [1, 2], [3])",
    [
      [1, 3],
      [2, null],
    ],
  ],
  ["query('subelements', [{'n': 1, 'm': [5]}, {'n': 2}], 'm', {'skip_missing': true})", [[{ n: 1 }, 5]]],
  ["query('fileglob', '*.txt') | map('basename')", ['a.txt']],
  ["lookup('first_found', ['no', 'a.txt']) | basename", 'a.txt'],
  ["[lookup('file', 'a.txt'), lookup('template', 'a.txt')]", ['{{ 1 + 1 }}', '2\n']],
  ["lookup('password', '/dev/null chars=x length=3')", 'xxx'],
  ["lookup('password', 'kept/pw') == lookup('file', 'kept/pw')", true],
  ["lookup('pipe', 'echo hi')", 'hi'],
])('%s', async (expression, expected) => {
  write({ 'files/a.txt': '{{ 1 + 1 }}\n', 'templates/a.txt': '{{ 1 + 1 }}\n' });
  expect((await pass(`- debug: {msg: "{{ ${expression} }}"}`)).said).toEqual([expected]);
});

test('include_vars warns when a later file of a folder replaces a list of objects', async () => {
  write({ 'config/a.yml': '{teams: [{name: Ops}], size: 1}', 'config/b.yml': '{teams: [], size: 2}' });
  const { said, stderr } = await pass('[{include_vars: {dir: config}}, {debug: {msg: "{{ [teams, size] }}"}}]');
  expect(said).toEqual([[[], 2]]);
  expect(stderr).toMatch(/^Warning: \S*b.yml defines teams again, so the items in \S*a.yml are not used.*\n$/);
});
