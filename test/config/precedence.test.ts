import { Secrets } from '../../src/base/secrets.ts';
import { clientOf, serve } from '../http/harness.ts';
import { HERE, HOME, load } from './harness.ts';

const FILES = ['system.cfg', HOME, 'home/work/.tower_cli.cfg', 'home/work/project/.tower_cli.cfg', HERE];
const VARIABLES = ['TOWER_USERNAME', 'CONTROLLER_USERNAME', 'AAP_USERNAME'];
const STORED = 'host = a.test\nusername = bob\npassword = hunter22';

test('with nothing given, the defaults stand', () => {
  expect(load({})).toEqual({
    settings: { host: 'https://127.0.0.1', verify_ssl: true, request_timeout: 30 },
    sources: { host: 'default', verify_ssl: 'default', request_timeout: 'default' },
    warnings: [],
  });
});

test('each source beats those below it, and is named', () => {
  const order = [...FILES, ...VARIABLES, 'tower_username'];
  const winners = order.map((_, index) => {
    const given = (names, value) =>
      Object.fromEntries(names.filter((name) => order.indexOf(name) <= index).map((name) => [name, value]));
    const input = { env: given(VARIABLES, 'x'), args: given(['tower_username'], 'x') };
    return load(given(FILES, '\nusername = x'), input).sources.username;
  });
  expect(winners).toEqual([
    ...FILES.map((file) => `${file}:2`),
    ...VARIABLES.map((name) => `environment ${name}`),
    'option tower_username',
  ]);
});

test('a named file replaces the discovered ones, and must exist', () => {
  const args = { tower_config_file: '~/other.cfg' };
  const { settings } = load({ [HOME]: STORED, 'home/other.cfg': 'host = b.test' }, { args });
  expect(settings).toEqual({ host: 'https://b.test', verify_ssl: true, request_timeout: 30 });
  expect(() => load({}, { args })).toThrow(/other.cfg: cannot be read: no such file/);
});

test("a variable that overrides a named file's host is warned of", () => {
  const warningsWith = (CONTROLLER_HOST, more = {}) =>
    load(
      { 'home/live.cfg': 'host = live.test' },
      { env: { CONTROLLER_HOST }, args: { tower_config_file: '~/live.cfg', ...more } },
    ).warnings;
  expect(warningsWith('lab.test')).toEqual([
    expect.stringContaining(
      'connects to https://lab.test, because CONTROLLER_HOST overrides the host https://live.test in home/live.cfg:1',
    ),
  ]);
  expect(warningsWith('https://live.test/')).toEqual([]);
  expect(warningsWith('lab.test', { tower_host: 'live.test' })).toEqual([]);
});

test('null and empty mean not given, and false is a value', () => {
  const args = { controller_host: null, controller_password: '', aap_validate_certs: false, name: 'other' };
  const { settings } = load({ [HOME]: STORED }, { args, env: { AAP_USERNAME: '', AAP_REQUEST_TIMEOUT: '2.5' } });
  const expected = { username: 'bob', password: 'hunter22', verify_ssl: false, request_timeout: 2.5 };
  expect(settings).toEqual({ host: 'https://a.test', ...expected });
});

test.each([
  ['AWX.test', 'https://awx.test'],
  ['awx.test:8043/', 'https://awx.test:8043'],
  [' HTTP://awx.test/tower/ ', 'http://awx.test/tower'],
  ['https://awx.test/api/v2/', 'https://awx.test'],
  ['https://awx.test/#/login', 'https://awx.test'],
  ['[::1]:8043', 'https://[::1]:8043'],
])('the host %s is %s', (AAP_HOSTNAME, host) => {
  expect(load({}, { env: { AAP_HOSTNAME } }).settings.host).toBe(host);
});

test.each([
  [{ env: { CONTROLLER_VERIFY_SSL: 'nope' } }, /^CONTROLLER_VERIFY_SSL: must be true or false/],
  [{ env: { AAP_TOKEN: 'Bearer abc' } }, /^AAP_TOKEN: must be a token/],
  [{ env: { TOWER_HOST: 'htps://awx.test' } }, /begins with htps:/],
  [{ env: { TOWER_HOST: 'https:/awx.test' } }, /^TOWER_HOST: must be a host name/],
  [{ args: { request_timeout: 'soon' } }, /^request_timeout: must be a number/],
  [{ args: { controller_host: 'a', tower_host: 'b' } }, /^tower_host: is the same option as controller_host/],
])('%j is named', (input, message) => {
  expect(() => load({}, input)).toThrow(message);
});

test('a relative path is taken from the file or the directory that names it', () => {
  const { settings } = load({ [HOME]: 'certificate = ca.pem' }, { env: { CONTROLLER_CLIENT_CERT: 'me.pem' } });
  expect(settings).toMatchObject({ certificate: 'home/ca.pem', client_cert: 'home/work/project/me.pem' });
});

describe('a stored login', () => {
  test("is not sent to another host that a directory's file names", () => {
    const { settings, warnings } = load({ [HOME]: `${STORED}\noauth_token = abcd`, [HERE]: 'host = b.test' });
    expect(settings).toEqual({ host: 'https://b.test', verify_ssl: true, request_timeout: 30 });
    expect(warnings).toEqual([expect.stringMatching(/is for https:\/\/a.test, so it is not sent to https:\/\/b.test/)]);
  });

  test('belongs to the host of a lower file when its own names none', () => {
    const files = { 'system.cfg': 'host = a.test', [HOME]: 'password = hunter22', [HERE]: 'host = b.test' };
    expect(load(files).settings.password).toBeUndefined();
  });

  test.each([
    ['the same host, spelt otherwise', { [HOME]: STORED, [HERE]: 'host = https://A.test/' }, {}],
    ['a host that the user gives', { [HOME]: STORED, [HERE]: 'host = b.test' }, { TOWER_HOST: 'c.test' }],
    ['any host, if it is stored beside none', { [HOME]: 'password = hunter22', [HERE]: 'host = b.test' }, {}],
  ])('is sent to %s', (_, files, env) => {
    expect(load(files, { env })).toMatchObject({ settings: { password: 'hunter22' }, warnings: [] });
  });
});

describe('the request carries', () => {
  const login = { controller_username: 'bob', controller_password: 'p#w' };
  test.each([
    ['a token given as a map', {}, { args: { controller_oauthtoken: { token: 'abcd', id: 1 } } }, 'Bearer abcd'],
    ['a token given as JSON text', {}, { env: { AAP_TOKEN: '{"token": "abcd"}' } }, 'Bearer abcd'],
    ['a token given as Python text', {}, { args: { aap_token: "{'token': 'abcd', 'id': 1}" } }, 'Bearer abcd'],
    ['a map in a YAML file', { [HOME]: 'oauth_token:\n  token: 0123' }, {}, 'Bearer 0123'],
    ['JSON text in a key=value file', { [HOME]: 'oauth_token = {"token": "abcd"}' }, {}, 'Bearer abcd'],
    ['a token rather than the password beside it', {}, { args: { ...login, aap_token: 'abcd' } }, 'Bearer abcd'],
    [
      'a password rather than a lower token',
      {},
      { args: login, env: { AAP_TOKEN: 'abcd' } },
      `Basic ${btoa('bob:p#w')}`,
    ],
  ])('%s', async (_, files, input, authorization) => {
    const { url } = await serve(({ headers }) => ({ authorization: headers.authorization }));
    const settings = { oauth_token: undefined, ...load(files, input).settings, host: url };
    const client = clientOf(url, { ...settings, basicRequests: 1, secrets: new Secrets() });
    expect((await client.request('GET', 'me')).body).toEqual({ authorization });
  });
});
