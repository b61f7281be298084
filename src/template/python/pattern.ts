import { fail } from '../errors.ts';
import { join, spend, spendItems, timeMatch } from '../limits.ts';
import { characterOf, explainSyntax, type Translation, translate } from './regex.ts';
import { asText, isTruthy } from './values.ts';

export type Anchoring = 'search' | 'match' | 'fullmatch';

const MAX_CACHED = 200;
/** Backtracking steps that take too little time to be worth a watchdog. */
const FEW_STEPS = 1e8;
const cache = new Map<string, Pattern>();

/** A regular expression in Python's syntax. */
export class Pattern {
  readonly #translation: Translation;
  readonly #expression: RegExp;
  /** Matching takes at most about the text's length to this power. */
  readonly #degree: number;

  static of(pattern: unknown, ignoreCase: unknown, multiline: unknown, anchoring: Anchoring = 'search'): Pattern {
    const flags = (isTruthy(ignoreCase) ? 'i' : '') + (isTruthy(multiline) ? 'm' : '');
    const key = `${anchoring} ${flags} ${asText(pattern)}`;
    if (cache.size > MAX_CACHED) cache.clear();
    const compiled = cache.get(key) ?? new Pattern(asText(pattern), flags, anchoring);
    cache.set(key, compiled);
    return compiled;
  }

  private constructor(pattern: string, flags: string, anchoring: Anchoring) {
    this.#translation = translate(pattern, flags);
    const { source, ignoreCase } = this.#translation;
    const whole = anchoring === 'search' ? source : `^(?:${source})${anchoring === 'fullmatch' ? '$' : ''}`;
    this.#degree = /\)[*+{]/.test(source) ? Infinity : pattern.split(/[*+?{|]/).length;
    try {
      this.#expression = new RegExp(whole, ignoreCase ? 'giu' : 'gu');
    } catch (error) {
      explainSyntax(error);
    }
  }

  get groups(): number {
    return this.#translation.groups;
  }

  /** The number of each named group. */
  get names(): ReadonlyMap<string, number> {
    return this.#translation.names;
  }

  /** The first `most` matches. */
  matches(text: string, most = Infinity): RegExpExecArray[] {
    const found: RegExpExecArray[] = [];
    try {
      timeMatch((text.length + 2) ** this.#degree > FEW_STEPS, () => {
        for (const match of text.matchAll(this.#expression)) {
          spend(match.length + 20);
          if (found.push(match) >= most) break;
        }
      });
    } catch (error) {
      explainSyntax(error);
    }
    spendItems(found.length);
    return found;
  }

  groupNumber(name: string): number {
    const number = /^\d+$/.test(name) ? Number(name) : this.#translation.names.get(name);
    return number !== undefined && number <= this.groups
      ? number
      : fail(`the regular expression has no group ${name}.`);
  }

  /** Python's `re.subn`. */
  replace(text: string, replacement: string, most: number): [string, number] {
    const parts = replacement.split(/(\\(?:g<\w+>|0[0-7]{0,2}|[0-3][0-7]{2}|\d\d?|.|$))/s).map((part, index) => {
      if (index % 2 === 0 || /^\\[^a-zA-Z\d\\]$/.test(part)) return part;
      const [, name, digits] = /^\\(?:g<(\w+)>|([1-9]\d?))$/.exec(part) ?? [];
      const group = name ?? digits;
      return group ? this.groupNumber(group) : characterOf(part);
    });
    const found = this.matches(text, most);
    let position = 0;
    const pieces = found.map((match) => {
      const before = text.slice(position, match.index);
      position = match.index + match[0].length;
      spend(parts.length);
      return before + join(parts.map((part) => (typeof part === 'string' ? part : (match[part] ?? ''))));
    });
    return [join([...pieces, text.slice(position)]), found.length];
  }
}
