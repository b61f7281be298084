import { usePlaybooks } from '../playbook/harness.ts';
import { encrypt } from '../support/vault.ts';

const { cli, write, run, pass } = usePlaybooks();
const PLAY = '- {hosts: localhost, vars_files: [dev.yml, live.yml], tasks: [{debug: {msg: "{{ (a + b) | length }}"}}]}';

beforeEach(() => {
  write({
    'dev.yml': encrypt('a: [x]', 'dev-secret').replace('1.1;AES256', '1.2;AES256;dev'),
    'live.yml': encrypt('b: [y]', 'live-secret'),
    'dev.txt': 'dev-secret\n',
    'live.txt': 'live-secret\n',
  });
});

test.each([
  '--vault-id dev@dev.txt --vault-id live.txt',
  '--vault-id other@dev.txt --vault-password-file live.txt',
  '--vault-id dev@keys-client.sh --vault-id live@keys-client.sh',
])('%s opens both vaults', async (flags) => {
  cli().write('keys-client.sh', '#!/bin/sh\n[ "$1" = --vault-id ] && echo "$2-secret"\n', 0o700);
  expect((await pass(PLAY, flags)).said).toEqual([2]);
});

test('a prompt names its label, and ansible.cfg adds identities', async () => {
  write({ 'ansible.cfg': '[defaults]\nvault_identity_list = dev@dev.txt, dev@dev.txt\n' });
  const { said, stderr } = await pass(PLAY, '--vault-id live@prompt', { stdin: 'live-secret\n' });
  expect([said, stderr]).toEqual([[2], expect.stringContaining('Vault password (live): ')]);
});

test('an identity that cannot be read is a warning, unless no password is left', async () => {
  const { stderr } = await pass(PLAY, '--vault-id gone@gone.txt --vault-id dev.txt --vault-id live.txt');
  expect(stderr).toContain('gone.txt');
  expect(await run('- debug: {}', '--vault-id gone@gone.txt')).toMatchObject({ code: 1, stdout: '' });
});
