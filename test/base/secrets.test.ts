import { Secrets } from '../../src/base/secrets.ts';

test('secrets that begin alike or overlap leave nothing of themselves', () => {
  const secrets = new Secrets();
  secrets.add(['hunter', 'hunter-two', 'two-three']);
  expect(secrets.redact('hunt hunter, hunter-two-three and hunter-two')).toBe('hunt ********, ******** and ********');
});

test('a secret is hidden in base64, and a key line by line', () => {
  const secrets = new Secrets();
  secrets.add(['hunter2', 'begin\nAAAAB3NzaC1yc2EAAAADAQAB\nend']);
  expect(secrets.redact([btoa('hunter2'), 'AAAAB3NzaC1yc2EAAAADAQAB', 'begin'])).toEqual([
    '********',
    '********',
    'begin',
  ]);
});
