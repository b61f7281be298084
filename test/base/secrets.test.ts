import { Secrets } from '../../src/base/secrets.ts';

test('secrets that begin alike or overlap leave nothing of themselves', () => {
  const secrets = new Secrets();
  secrets.add(['hunter', 'hunter-two', 'two-three']);
  expect(secrets.redact('hunt hunter, hunter-two-three and hunter-two')).toBe('hunt ********, ******** and ********');
});
