import { diff } from '../../src/sdk/diff.ts';
import { linesOf, useServers } from './harness.ts';

const servers = useServers();
const settingsOf = ({ server: { url, username, password } }) => ({ host: url, username, password });

test('a server is a config file or its settings, and the report is that of the command', async () => {
  const { cli, from, to } = servers;
  await to.apply({ controller_teams: [{ name: 'Ops', organization: 'Default' }] });
  cli.write('tower_cli.cfg', `host=${from.server.url}\noauth_token=found-token\n`);
  const env = { HOME: cli.dir, CONTROLLER_HOST: from.server.url, CONTROLLER_OAUTH_TOKEN: 'stray-token' };
  const options = { from: 'from.cfg', to: settingsOf(to), cwd: cli.dir, env };
  const report = await diff(options);
  expect(linesOf(report)).toEqual(['+ team "Ops" in Default']);
  expect(report).toEqual(await servers.diff());
  const { markdown } = await diff({ ...options, organization: 'Default', format: 'markdown' });
  expect(markdown).toContain('+ team "Ops" in Default');
});

test('it logs out of both servers, also after a failure', async () => {
  const { from, to } = servers;
  const options = { from: settingsOf(from), to: settingsOf(to), env: {} };
  await diff(options);
  await expect(diff({ ...options, organization: 'Nowhere' })).rejects.toThrow('Neither server has an organization');
  await expect(diff({ ...options, to: { ...options.to, password: 'wrong-Passw0rd' } })).rejects.toThrow(to.server.url);
  await expect(diff({ ...options, from: { ...options.from, password: 'wrong-Passw0rd' } })).rejects.toThrow(
    from.server.url,
  );
  expect(await servers.onBoth(async (side) => (await side.api('tokens/')).count)).toEqual([0, 0]);
});

test.each([
  [() => ({ to: undefined }), 'to: give the path of a config file'],
  [({ host }) => ({ to: { host } }), 'to: has no login'],
  [(to) => ({ to: { ...to, host: '' } }), 'to: has no host'],
  [(to) => ({ to: { ...to, verify_sll: false } }), 'verify_sll: unknown option. Did you mean "verify_ssl"?'],
  [() => ({ organisation: 'Default' }), 'organisation: unknown option. Did you mean "organization"?'],
  [() => ({ format: 'html' }), 'format: '],
])('a mistake is refused before any request (%#)', async (mistake, message) => {
  const [from, to] = [servers.from, servers.to].map(settingsOf);
  const env = { CONTROLLER_HOST: to.host, CONTROLLER_USERNAME: to.username, CONTROLLER_PASSWORD: to.password };
  await expect(diff({ from, to, env, ...mistake(to) })).rejects.toThrow(message);
  expect([...servers.from.server.requests, ...servers.to.server.requests]).toEqual([]);
});
