import { hide, secretsIn } from '../../src/base/hide.ts';
import { Secrets } from '../../src/base/secrets.ts';
import { Numeral } from '../../src/base/values.ts';

const STARS = '********';
const words = (text: string): string[] => text.trim().split(/\s+/);

test.each(
  words(`password dbPassword PGPASSWORD db.password db-password2 accessToken clientSecret SSHPASS dbpass rootpw admin_pw
    ansible_become_pass passPhrase MYSQL_PWD apiKey APIKey X-Api-Key AWS_SECRET_ACCESS_KEY host_config_key ssh_key_data
    ssh_key_unlock Authorization Set-Cookie password_hash token_b64 api_tokens api_header_key`),
)('text under %s is a secret', (key) => {
  expect(hide({ [key]: 'hush' })).toEqual({ [key]: STARS });
});

test.each(
  words(`bypass compass proxy_bypass monkey hotkey key public_key publicKey ssh_pub_key ssh_public_key_data sort_key
    http_header_key
    ask_pass SSH_ASKPASS update_password password_file token_url secret_name passenger OLDPWD tokenizer`),
)('text under %s is not', (key) => {
  expect(secretsIn({ [key]: 'plain' })).toEqual([]);
});

test.each([true, false, null, '', 'no', 'True', 'ASK', '$encrypted$', '{{ vault_x }}', 'Bearer {{ x }}', '{{x}}'])(
  '%j is no secret under any name',
  (password) => expect(hide({ password })).toEqual({ password }),
);

test.each([
  [{ password: 1234, token: new Numeral('12345678901234567890'), max_tokens: 4096 }, ['1234', '12345678901234567890']],
  [{ password: 'a{{b}}c' }, ['a{{b}}c']],
  [
    { passwords: { ann: 'one' }, api_tokens: ['two'], api: { key: 'three' }, tag: { key: 'x' } },
    ['one', 'two', 'three'],
  ],
  [
    {
      env: [
        { name: 'DB_PASSWORD', value: 'one' },
        { key: 'token', value: 'two' },
        { name: 'TZ', value: 'x' },
      ],
    },
    ['one', 'two'],
  ],
  [
    [
      { secret: true, default: 'one' },
      { type: 'password', default: 'two' },
      { secret: false, default: 'x' },
    ],
    ['one', 'two'],
  ],
  [
    { notification_configuration: { url: 'http://h/1', headers: { 'X-A': 'two', Accept: 'x' } } },
    ['http://h/1', 'two'],
  ],
  [{ imagePullSecrets: [{ name: 'registry' }] }, []],
  [{ slack_webhook: 'https://h/1', url: 'https://h/2', webhook_service: 'github' }, ['https://h/1']],
  [{ related: { tokens: '/api/v2/users/1/tokens/', webhook_key: '/api/v2/job_templates/1/webhook_key/' } }, []],
])('finds the secrets in %j', (value, found) => expect(secretsIn(value)).toEqual(found));

test.each([
  'https://bot:<pw>@h/a.git',
  'https://bot:<p@ss>@h/a@b',
  'postgres://app:<a/b#c>@db/app',
  'redis://:<pw>@h:6379',
  'https://<ghp_abc123>@h/a.git',
  'https://<ghp_abc123>:x-oauth-basic@h/a.git',
  'https://h/a?ref=main&private_token=<abc>&sig=<a%2F>#access_token=<d>',
  'GET http://h/?key=<abc> and http://u:<pw>@h failed.',
  'ssh://git@h/a.git https://ann@h/a.git git@h:a.git http://h:8080/a@b http://[::1]:80/a@b',
  'https://h/?monkey=1&sort_key=name https://u:{{pw}}@h https://u:$encrypted$@h',
  '{"a":"http://h:80","b":"ann@h"}',
])('in URLs: %s', (marked) => {
  const [text, shown] = [marked.replace(/[<>]/g, ''), marked.replace(/<[^>]*>/g, STARS)];
  expect([hide(text), new Secrets().redact(text), hide(shown)]).toEqual([shown, shown, shown]);
});

test.each([
  'PGPASSWORD=<pw> psql --opt=token=<abc> --password="<a b>"',
  'Server=db;Pwd=<pw>;User=app',
  'user = ann\npassword = <pw>',
  `{"user": "ann", "dbPassword": "<a\\"b>"} {'token': '<abc>'}`,
  'password: is required. use_token=true password=$DB_PASSWORD token == 1 password={{ x }}',
])('in other text: %s', (marked) => {
  expect(hide(marked.replace(/[<>]/g, ''))).toBe(marked.replace(/<[^>]*>/g, STARS));
});

test('variables that are kept as text are hidden by their keys, and stay as written if they hold no secret', () => {
  expect(hide({ extra_vars: '---\ndb: {password: two words}\nport: 80', variables: '# note\nport: 80' })).toEqual({
    extra_vars: `{"db": {"password": "${STARS}"}, "port": 80}`,
    variables: '# note\nport: 80',
  });
  expect(hide({ variables: 'a: !vault x\ntoken: two words\nssh_key: |\n  one\nport: 80' }).variables).toBe(
    `a: !vault x\ntoken: ${STARS}\nssh_key: |\n  ${STARS}\nport: 80`,
  );
});

test('a known secret is hidden as a number too', () => {
  const secrets = new Secrets();
  secrets.add([80808080, new Numeral('12345678901234567890')]);
  expect(secrets.redact([80808080, 8080, 'is 12345678901234567890'])).toEqual([STARS, 8080, `is ${STARS}`]);
});

test('a suspected value leaves names and plain words readable, and a sure one does not', () => {
  const secrets = new Secrets();
  secrets.suspect(['web-01', 'postgres']);
  secrets.add('db-01');
  secrets.addNames(['web-01.example', 'db-01.example']);
  expect(secrets.redact('web-01.example web-01 postgres db-01.example')).toBe(
    `web-01.example ${STARS} postgres ${STARS}.example`,
  );
  expect(secrets.has('postgres')).toBe(true);
});
