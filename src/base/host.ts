import { InputError } from './errors.ts';

/** The base URL that a host setting stands for: https unless it says otherwise, and no trailing slash. */
export function baseUrl(host: string): string {
  const text = host.trim();
  const full = /^[a-z][a-z\d+.-]*:\/\//i.test(text) ? text : `https://${text}`;
  // The value is not quoted back, as it may hold a password.
  if (text.includes('@')) throw new InputError('must not hold a login. Give the username and password separately.');
  if (!/^https?:\/\/[^/]/i.test(full) || /^https?:?\/[^/]|^https?\/|[\s"']/i.test(text) || !URL.canParse(full)) {
    const scheme = /^(?!https?:)[a-z]+:\/\//i.exec(text)?.[0];
    const fault = scheme ? `; it begins with ${scheme}` : '';
    throw new InputError(`must be a host name or an http(s) URL, such as https://awx.example.com${fault}.`);
  }
  const { origin, pathname } = new URL(full);
  // People paste the address of the API as often as that of the server.
  return origin + pathname.replace(/(\/api(\/controller)?(\/v2)?)?\/*$/, '');
}
