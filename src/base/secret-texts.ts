import { namesSecret } from './secret-names.ts';

/** Gives what is to stand in place of a secret. */
export type Replace = (secret: string) => string;

/** How the server writes a secret that it will not give back. */
export const MASK = '$encrypted$';

/** In a credential's inputs, this makes the server prompt for the value at launch. */
export const ASK = 'ASK';

const SWITCH = /^(true|false|yes|no|on|off|none|null)$/i;
/** Braces that are glued to other text, as in `a{{b}}c`, are more likely part of a password. */
const TEMPLATE = /(^|[\s:=/])\{\{[^{}]*\}\}|\{\{\s[^{}]*\}\}|^\{\{.*\}\}$/s;

/** True for text that stands where a secret could and is not one: it is empty, a switch, or says where the secret is. */
export function isStandIn(text: string): boolean {
  return text === '' || text === MASK || text === ASK || SWITCH.test(text) || TEMPLATE.test(text);
}

/** Inside a longer text, a shell variable and the start of a template stand for a secret too. */
function replacePart(part: string, replace: Replace): string {
  return isStandIn(part) || /^(\$[{(]|\$[A-Z_]+$|\{\{|\*+$)/.test(part) ? part : replace(part);
}

/** A password may hold `@` or `/` unescaped. Digits before a `/` are a port. */
const LOGIN = /(?<=([a-z]{2,8}):\/\/)([^\s/:"[?#]*)(?::(?!\d+[/?])([^\s/"]*(?=@)|[^\s@"]{0,200}))?@/gi;
const QUERY = /([?&#;])([\w.-]{1,64})=([^\s&#"'\\]*[^\s&#"'\\.,)])/g;

/** With no password beside it, what comes before the `@` is a token, unless it reads like a user's name. */
function isToken(scheme: string, user: string, password: string | undefined): boolean {
  if (password && password !== 'x-oauth-basic') return false;
  return /^(https?|wss?|rediss?)$/i.test(scheme) && !/^[A-Za-z][a-z.]{0,15}$/.test(user);
}

/** Replaces the passwords and tokens of every URL in a text. */
export function replaceInUrls(text: string, replace: Replace): string {
  if (!text.includes('://')) return text;
  const login = (_: string, scheme: string, user: string, password: string | undefined): string =>
    isToken(scheme, user, password)
      ? `${replacePart(user, replace)}${password === undefined ? '' : `:${password}`}@`
      : `${user}${password === undefined ? '' : `:${replacePart(password, replace)}`}@`;
  const parameter = (whole: string, mark: string, name: string, value: string): string =>
    namesSecret(name) || /^(key|auth|sig)$|signature$/i.test(name)
      ? `${mark}${name}=${replacePart(value, replace)}`
      : whole;
  return text.replace(LOGIN, login).replace(/:\/\/[^\s"]+/g, (url) => url.replace(QUERY, parameter));
}

const QUOTED = String.raw`"[^"\\\n]*(?:\\.[^"\\\n]*)*"|'[^'\n]*(?:''[^'\n]*)*'`;
const ASSIGNMENT = /(?<![\w.-])([\w.-]{1,64})(?:=(?!=)| = )/g;
const ASSIGNED = new RegExp(String.raw`${QUOTED}|[^\s&;"']+`, 'y');
const JSON_KEY = /["']([\w. -]{1,64})["']: ?/g;
const JSON_VALUE = new RegExp(String.raw`${QUOTED}|-?\d[\d.]*`, 'y');

/** Replaces each value that follows a secret's name. `names` finds the names, and `value` matches one value. */
function replacePairs(text: string, names: RegExp, value: RegExp, change: (written: string) => string): string {
  let [done, end] = ['', 0];
  for (const { 0: lead, 1: name = '', index } of text.matchAll(names)) {
    if (index < end || !namesSecret(name)) continue;
    value.lastIndex = index + lead.length;
    const [written] = value.exec(text) ?? [];
    if (!written) continue;
    done += text.slice(end, index) + lead + change(written);
    end = value.lastIndex;
  }
  return done + text.slice(end);
}

/** Replaces the secrets inside a text: those in URLs, and the values in `PGPASSWORD=x` and `"token": "x"`. */
export function replaceInText(text: string, replace: Replace): string {
  const inQuotes = (written: string, bare = ''): string => {
    const quote = /^["']/.exec(written)?.[0];
    const value = quote ? written.slice(1, -1) : written;
    const shown = replacePart(value, replace);
    return shown === value ? written : `${quote ?? bare}${shown}${quote ?? bare}`;
  };
  const assigned = replacePairs(replaceInUrls(text, replace), ASSIGNMENT, ASSIGNED, inQuotes);
  // A number that is replaced gets quotes, so that JSON stays JSON.
  return replacePairs(assigned, JSON_KEY, JSON_VALUE, (written) => inQuotes(written, '"'));
}

/** A line of YAML with a key, and all that follows the key on that line. */
const YAML_ENTRY = /^([ -]*)["']?([\w.-]+)["']?:(?: +(.*))?\r?$/;

/** Replaces the secrets in text that may be YAML, without parsing it. A value takes the deeper lines below it along. */
export function replaceInYaml(text: string, replace: Replace): string {
  let depth = Infinity;
  const lines = text.split('\n').map((line) => {
    const indent = line.search(/\S/);
    if (indent < 0) return line;
    if (indent > depth) return line.slice(0, indent) + replace(line.slice(indent));
    const [, lead = '', name = '', value = ''] = YAML_ENTRY.exec(line) ?? [];
    depth = namesSecret(name) ? lead.length : Infinity;
    if (depth === Infinity || (/^([|>!]|$)/.test(value) && !value.startsWith('!unsafe')))
      return replaceInText(line, replace);
    return line.slice(0, line.lastIndexOf(value)) + replacePart(value, replace);
  });
  return lines.join('\n');
}
