import { Secrets } from '../../src/base/secrets.ts';
import { Vault } from '../../src/base/vault.ts';
import { readVariables } from '../../src/cli/variables.ts';
import { useCli } from '../support/cli.ts';
import { encrypt } from '../support/vault.ts';

const cli = useCli();

const description = async () => (await cli().run('get team Ops --json')).json.description;

describe('--args', () => {
  test('reads a file, and flags win over it under any alias', async () => {
    cli().write(
      'user.yml',
      '\ufeffusername: bob\r\npassword: !env SECRET\r\nsuperuser: yes\r\ntower_host: bad host\r\n',
    );
    const line = `user --args user.yml --no-is-superuser --diff --host ${cli().sandbox.url}`;
    const { code, stdout } = await cli().run(line, { env: { SECRET: 'bobs-secret' } });
    expect([code, stdout]).toEqual([0, expect.stringContaining('!env SECRET')]);
    expect((await cli().run('get me --json --username bob --password bobs-secret')).json[0].is_superuser).toBe(false);
  });

  test('reads standard input', async () => {
    const stdin = '{"name": "Ops", "organization": 1, "description": !unsafe "{{ x }}"}';
    await cli().run('team --args -', { stdin });
    expect(await description()).toBe('{{ x }}');
  });

  test('gives the file and line of every mistake', async () => {
    const file = cli().write('team.yml', 'name: Ops\n\ndescripton: x\nstate: gone\n');
    expect((await cli().run('team --args team.yml')).stderr.split('\n')).toEqual([
      `Error: ${file}:3: descripton: unknown option. Did you mean "description"?`,
      `Error: ${file}:4: state: must be one of present, absent, exists, enforced, not "gone".`,
      'Error: --organization: is required.',
      '',
    ]);
    const unset = await cli().run('team --args - --organization 1', { stdin: 'name: Ops\ndescription: !env NONE' });
    expect(unset.stderr).toContain('<stdin>:2: description: the environment variable NONE is not set.');
    expect((await cli().run('team --args -', { stdin: '- a' })).stderr).toContain('<stdin>: must hold a map');
  });

  test.each([
    ['a file', '--vault-password-file pass', {}],
    ['a script', '--vault-password-file pass.sh', {}],
    ['the environment', '', { env: { ANSIBLE_VAULT_PASSWORD_FILE: '~/pass' } }],
    ['a pipe', '--ask-vault-pass', { stdin: 'open sesame\n' }],
    ['a terminal', '-J', { stdin: 'open sesame\r', tty: true }],
  ])('opens a vault value with a password from %s', async (_, flag, options) => {
    cli().write('pass', 'open sesame\r\n');
    cli().write('pass.sh', '#!/bin/sh\necho open sesame\n', 0o700);
    const sealed = encrypt('for your eyes', 'open sesame').replace('\n', '\n  ');
    cli().write('team.yml', `name: Ops\norganization: Default\ndescription: !vault |\n  ${sealed}\n`);
    const { stdout, stderr } = await cli().run(`team --args team.yml --diff ${flag}`, options);
    expect(stdout + stderr).not.toMatch(/sesame|your eyes/);
    expect(await description()).toBe('for your eyes');
  });

  test('a vault without its password is refused', async () => {
    const { code, stderr } = await cli().run('team --args -', { stdin: encrypt('name: Ops', 'open sesame') });
    expect([code, stderr]).toEqual([1, expect.stringContaining('<stdin>: a vault password is needed')]);
  });
});

describe('-e', () => {
  const read = (text: string) =>
    readVariables(text, (file) => `${cli().dir}/${file}`, { vault: new Vault([], new Secrets()) });

  test.each([
    ['a=caf\\u00e9 b={"x":{"y":1}}', { a: 'café', b: '{"x":{"y":1}}' }],
    ['a=1 b=true', { a: '1', b: 'true' }],
    [`a="x y" b='say "hi"' c=`, { a: 'x y', b: 'say "hi"', c: '' }],
    ['url=http://h/?a=1,2 t={{ x | upper }}', { url: 'http://h/?a=1,2', t: '{{ x | upper }}' }],
    ['a="1\\n\\"2\\""', { a: '1\n"2"' }],
    ['{"a": [1, "b=c"]}', { a: [1, 'b=c'] }],
    ['a: yes', { a: true }],
    ['__proto__=x', JSON.parse('{"__proto__": "x"}')],
  ])('%s', (text, expected) => {
    expect(Object.entries(read(text))).toEqual(Object.entries(expected));
  });

  test('@FILE', () => {
    cli().write('vars.yml', 'a: 010\n');
    expect(read('@vars.yml')).toEqual({ a: 8 });
  });

  test.each(['a=x y', 'a="x', 'word', '[1]'])('%s is refused', (text) => {
    expect(() => read(text)).toThrow('must be key=value pairs');
  });
});

describe('--plugin', () => {
  test.each([
    ['export const other = 1;', 'exports neither `modules` nor `resolvers`'],
    ['export const modules = { x: {} };', 'modules.x: must come from defineResource or defineModule'],
    ['throw new Error("broken");', 'cannot be loaded: broken'],
  ])('%s is refused', async (text, message) => {
    const file = cli().write('plugin.mjs', text);
    expect(await cli().run('x --plugin plugin.mjs')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(`${file}: ${message}`),
    });
  });

  test('only a module that reveals prints a secret, and a bug shows no stack', async () => {
    cli().write(
      'plugin.mjs',
      `const run = async (module) => (module.conceal('open-sesame'), module.finish({ value: 'open-sesame' }));
      const module = { summary: '', params: {}, run };
      export const modules = { hide: module, show: { ...module, reveals: true }, bug: { ...module, run: () => null.x } };`,
    );
    const env = { TOWERKIT_PLUGINS: 'plugin.mjs' };
    expect((await cli().run('hide --json', { env })).json.value).toBe('********');
    expect((await cli().run('show', { env })).stdout).toBe('ok\nvalue: open-sesame\n');
    expect(await cli().run('bug', { env })).toMatchObject({ code: 2, stderr: expect.stringMatching(/^Error: .*\n$/) });
  });
});
