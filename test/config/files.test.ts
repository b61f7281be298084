import fc from 'fast-check';
import { InputError } from '../../src/base/errors.ts';
import { parseConfig } from '../../src/config/parse.ts';
import { HOME, load } from './harness.ts';

const read = (content) => load({ [HOME]: content });

const FORMS = {
  'key=value': (password) => `host=awx.test\npassword=${password}\nverify_ssl=false\n`,
  '[general] with =': (password) => `[general]\nhost = awx.test\npassword = ${password}\nverify_ssl = False\n`,
  '[general] with :': (password) => `[general]\nhost: awx.test\npassword: ${password}\nverify_ssl: no\n`,
  YAML: (password) => `---\nhost: awx.test\npassword: ${password}\nverify_ssl: off\n`,
  'quoted YAML': (password) => `host: "awx.test"\npassword: '${password.replaceAll("'", "''")}'\nverify_ssl: false\n`,
  JSON: (password) => JSON.stringify({ host: 'awx.test', password, verify_ssl: false, oauth_token: null }, null, 1),
};

const VARIANTS = {
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  'a byte order mark': (text) => `\ufeff${text}`,
  'blank lines and comments': (text) => text.replaceAll('\n', '\n\n# café\n'),
  capitals: (text) => text.replace(/host|password|verify_ssl|general/g, (key) => key.toUpperCase()),
  'tabs around values': (text) => text.replace(/([=:]) /g, '$1\t').replaceAll('\n', '\t\n'),
  'no final newline': (text) => text.trimEnd(),
};

const PASSWORDS =
  'ab#cd ab;cd a%b a:b a=b true null ~ 0123 1e3 pässwörd a\\b $x #ab ;ab *ab &ab !ab [ab] {ab} @ab %ab a"b';

describe.each(Object.entries(FORMS))('%s', (_, form) => {
  const expected = { host: 'https://awx.test', verify_ssl: false, request_timeout: 30 };

  test.each([...PASSWORDS.split(' '), 'a: b', 'two words', 'a\u2028b'])('keeps the password %s', (password) => {
    expect(read(form(password))).toMatchObject({ settings: { ...expected, password }, warnings: [] });
  });

  test.each(Object.entries(VARIANTS))('reads the same with %s', (_, vary) => {
    expect(read(vary(form('sécret'))).settings).toEqual({ ...expected, password: 'sécret' });
  });
});

test('a line that YAML would split elsewhere is still key=value', () => {
  expect(read('password=a: b').settings.password).toBe('a: b');
});

test('indenting with tabs, and a YAML map under general, change nothing', () => {
  expect(read('\thost: a.test\n\tusername: "bob"\n').settings).toMatchObject({
    host: 'https://a.test',
    username: 'bob',
  });
  expect(read('general:\n  username: bob\n').settings.username).toBe('bob');
});

test.each([
  ['password: ab #cd', 'ab', /:1: " #" starts a YAML comment/],
  ['password = "ab"', '"ab"', /:1: the quotes count as part of the password/],
  ['password = a%%b', 'a%%b', /:1: "%%" counts as two characters/],
  ['[prod]\npassword = ab', undefined, /:1: this section is ignored/],
  ['\npasword = ab', undefined, /:2: "pasword" is not a setting.*Did you mean "password"/],
  ['controller_password: ab', undefined, /In a config file it is "password"/],
])('%j gets a warning', (content, password, warning) => {
  const { settings, warnings } = read(content);
  expect([settings.password, warnings]).toEqual([password, [expect.stringMatching(warning)]]);
});

test("tower-cli's other keys and empty values are passed over", () => {
  const { sources, warnings } = read(
    '[general]\nformat = json\ncolor = false\nuse_token = true\ncertificate =\nhost =\n',
  );
  expect([Object.values(sources), warnings]).toEqual([['default', 'default', 'default'], []]);
});

test.each([
  ['host: a\nverify_ssl: maybe', /cfg:2: verify_ssl: must be true or false/],
  ['[general]\n\nrequest_timeout = 0\nhost = ftp://a', /cfg:3: request_timeout: must be.*\n.*cfg:4: host: must be/],
  ['host = https://bob:hunter22@a.test', /cfg:1: host: must not hold a login/],
  ['host = a\nhunter22\n', /cfg:2: expected key=value/],
  ['oauth_token: {id: hunter22}', /cfg:1: oauth_token: must be a token/],
  ['$ANSIBLE_VAULT;1.1;AES256\n3132', /cfg: is a vault/],
  [Buffer.from('\ufeffhost=a', 'utf16le'), /cfg: is not UTF-8/],
  ['#'.repeat(2 ** 20 + 1), /over the limit of 1 MB/],
])('a bad file is named with its line, and no secret (%#)', (content, message) => {
  expect(() => read(content)).toThrow(message);
  expect(() => read(content)).not.toThrow(/hunter22/);
});

test('a file that holds a secret and that others can read gets a warning', () => {
  expect(load({ [HOME]: 'oauth_token = abcd' }, {}, 0o640).warnings).toEqual([expect.stringMatching(/chmod 600/)]);
  expect(load({ [HOME]: 'username = bob' }, {}, 0o644).warnings).toEqual([]);
});

describe('fuzzing', () => {
  const pieces = [
    ...'host password oauth_token verify_ssl certificate general __proto__ constructor [general] [a.b] --- <<'.split(
      ' ',
    ),
    ...[...'=:#;"\'[]{}&*!|>-?%\\,~\n\n\n\r\t  \0\u2028é', ': ', '&a ', '*a', '\n  '],
  ];

  test('any text gives settings or an input error', () => {
    const check = (parts) => {
      try {
        expect(read(parts.join('')).settings.host).toMatch(/^https?:\/\//);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
      }
    };
    fc.assert(fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 14 }), check), { seed: 1, numRuns: 1000 });
  });

  test('any one-line password after = arrives as written', () => {
    const password = fc.oneof(fc.string(), fc.string({ unit: 'grapheme' })).map((text) => text.trim());
    const check = (value, head) => {
      expect(parseConfig(`${head}password=${value}`, 'f', () => {}).at(-1)).toMatchObject({ key: 'password', value });
    };
    const head = fc.constantFrom('', '[general]\n', 'host: a\n');
    fc.assert(fc.property(password, head, check), { seed: 1, numRuns: 3000 });
  });
});
