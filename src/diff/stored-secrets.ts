// The server gives a mask in place of a secret, so a secret can only be kept or rewritten. These steps decide which.
import { dig } from '../base/paths.ts';
import { Deferred } from '../base/references.ts';
import { filterValues, isEmpty, isMap, mapValues, withoutUndefined } from '../base/values.ts';
import { looksSecret, MASK } from './secrets.ts';

/** The field and the keys that lead to a secret. A survey's question is known by its variable. */
type Keys = readonly string[];

/** What happens to the secrets that the server has. */
export interface SecretRules {
  /** A secret that is given replaces the stored one. If this is false, it is written only where none is stored. */
  updateSecrets: boolean;
  /** Picks the secrets that are replaced although `updateSecrets` is false. */
  rotates?: ((keys: Keys) => boolean) | undefined;
  /** A stored secret stays even where the wanted value leaves it out or empty. */
  keepSecrets?: boolean | undefined;
  /** The wanted value is the whole value. Only a secret that it leaves out stays. */
  exact?: boolean | undefined;
}

/** A secret that stays as it is stored, without having been compared. */
export interface KeptSecret {
  keys: Keys;
  /** False if the wanted value leaves it out. */
  declared: boolean;
}

/** What a list's member was before. A survey's questions are matched by their variable, and others by position. */
function storedMember(member: unknown, index: number, stored: unknown): unknown {
  const variable = dig(member, 'variable');
  if (variable === undefined) return dig(stored, index);
  return [stored].flat().find((other) => dig(other, 'variable') === variable);
}

type Step = (wanted: unknown, stored: unknown, keys: Keys) => unknown;

/** Takes a step into each member of a list or map, beside the matching member of `stored`. */
function descend(wanted: unknown, stored: unknown, keys: Keys, step: Step): unknown {
  if (Array.isArray(wanted))
    return wanted.map((member, index) =>
      step(member, storedMember(member, index, stored), [...keys, String(dig(member, 'variable') ?? index)]),
    );
  return isMap(wanted) ? mapValues(wanted, (member, key) => step(member, dig(stored, key), [...keys, key])) : wanted;
}

function rewrites({ updateSecrets, rotates }: SecretRules, keys: Keys): boolean {
  return updateSecrets || Boolean(rotates?.(keys));
}

/** Replaces each secret that could not be fetched, such as an unset `!env`, with what the server has in its place. */
export function settleDeferred(rules: SecretRules): Step {
  const step: Step = (wanted, stored, keys) => {
    if (!(wanted instanceof Deferred)) return descend(wanted, stored, keys, step);
    if (rules.rotates?.(keys)) return wanted;
    if (wanted.blank && stored !== MASK && !looksSecret(keys.at(-1) ?? '', stored)) return '';
    return isEmpty(stored) || (stored === MASK && rules.updateSecrets) ? wanted : stored;
  };
  return step;
}

/** Adds the stored secrets that the wanted value leaves out and, with `keepSecrets`, those that it leaves empty. */
export function withStoredSecrets({ keepSecrets }: SecretRules): Step {
  const step: Step = (wanted, stored, keys) => {
    if (wanted === '') return keepSecrets && (stored === MASK || looksSecret(keys.at(-1) ?? '', stored)) ? stored : '';
    // A question that is no longer a password has no use for the old one's default.
    const sameType = dig(wanted, 'variable') === undefined || (dig(wanted, 'type') ?? 'password') === 'password';
    const masks = filterValues(isMap(stored) && sameType ? stored : {}, (value) => value === MASK);
    const filled = descend(wanted, stored, keys, step);
    return isMap(filled) ? { ...masks, ...filled } : filled;
  };
  return step;
}

/** Keeps stored secrets unless they are to be rewritten, and drops a mask that has no stored secret behind it. */
export function settleMasks(rules: SecretRules): Step {
  const step: Step = (wanted, stored, keys) => {
    if (stored === MASK && !rewrites(rules, keys) && !isEmpty(wanted)) return MASK;
    if (wanted === MASK) return stored === MASK ? MASK : undefined;
    if (Array.isArray(wanted) && !wanted.some(isMap)) return wanted;
    const settled = descend(wanted, stored, keys, step);
    return isMap(settled) ? withoutUndefined(settled) : settled;
  };
  return step;
}

/** The secrets in a value that is to be stored which were not compared, because they are masked or were not fetched. */
export function keptIn(value: unknown, given: unknown, field: string, masked: boolean): KeptSecret[] {
  const kept: KeptSecret[] = [];
  const step: Step = (part, wanted, keys) => {
    const unseen = wanted instanceof Deferred ? !(part instanceof Deferred) && !isEmpty(part) : masked && part === MASK;
    return unseen ? kept.push({ keys, declared: wanted !== undefined }) : descend(part, wanted, keys, step);
  };
  step(value, given, [field]);
  return kept;
}
