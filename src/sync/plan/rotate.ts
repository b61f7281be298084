import type { Problem } from '../../base/errors.ts';
import { mapPlaces, placeOf } from '../../base/secret-rule.ts';
import { HIDDEN } from '../../base/secrets.ts';
import type { Fields } from '../../base/values.ts';
import type { ConfigEntry } from '../entry.ts';
import type { Run } from '../run.ts';
import { matchesNothing, picks, type Selector } from './selectors.ts';

/** True if `key` is one of these keys, or several of them joined by dots. */
function isAmong(key: string, keys: readonly unknown[]): boolean {
  return `.${keys.join('.')}.`.includes(`.${key}.`);
}

/** True if an option has a value under this key, or a survey has a question for this variable. */
function hasKey(args: Fields, key: string): boolean {
  let found = false;
  mapPlaces(args, placeOf(), (leaf, { names }) => {
    found ||= isAmong(key, names) || (names.at(-1) === 'variable' && leaf === key);
  });
  return found;
}

/** The secrets that one `--rotate` selector, such as `credential/Login:password`, asks to rewrite. */
export class Rotation {
  readonly #named: ConfigEntry[];
  readonly #marked: ConfigEntry[];

  /** Tells the entries that the selector picks which of their secrets to rewrite. */
  constructor(
    entries: readonly ConfigEntry[],
    private readonly selector: Selector,
  ) {
    // A name may hold a colon too, so the whole of it is tried first.
    const [, start = '', end] = /^(.+):([^:]+)$/s.exec(selector.name) ?? [];
    const whole = entries.filter((entry) => picks(selector, entry));
    this.#named = whole.length ? whole : entries.filter((entry) => picks({ ...selector, name: start }, entry));
    const key = whole.length ? (whole[0]?.module.resource ? undefined : selector.name) : end;
    this.#marked = this.#named.filter(
      ({ module, args }) => module.params.update_secrets && (!key || hasKey(args, key)),
    );
    for (const entry of this.#marked) {
      const earlier = entry.rotates;
      entry.rotates = (keys) => !key || isAmong(key, keys) || Boolean(earlier?.(keys));
    }
  }

  /** Says so if the plan rewrites no secret for the selector. */
  problems(outcomes: Run['outcomes']): Problem[] {
    const { flag, text } = this.selector;
    if (!this.#named.length) return [matchesNothing(this.selector)];
    if (!this.#marked.length) return [{ path: [flag], message: `"${text}" has no such secret in the files.` }];
    const writes = outcomes
      .flatMap(({ entry, changes }) => (this.#marked.includes(entry) ? changes : []))
      .flatMap(({ fields }) => fields)
      .some(({ before }) => before === undefined || JSON.stringify(before).includes(HIDDEN));
    const message = `"${text}" would rewrite nothing: it is no secret, has that value already, or has state: exists.`;
    return writes ? [] : [{ path: [flag], message }];
  }
}
