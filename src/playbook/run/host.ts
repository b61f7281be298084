import type { TowerError } from '../../base/errors.ts';
import type { Fields } from '../../base/values.ts';
import { growingMap } from '../variables.ts';

/** What a host keeps from play to play. */
export class Host {
  /** Gathered, or returned by a module. */
  readonly facts = growingMap();
  /** From `include_vars`, as written. */
  readonly included = growingMap();
  /** From `set_fact`, `register` and `outputs`. */
  readonly assigned = growingMap();
  /** The names of the variables that `set_fact` has made its values from. */
  readonly readForFacts = new Set<string>();
  /** Why it takes no further part. */
  error: TowerError | undefined;

  constructor(readonly name: string) {
    this.forget();
  }

  learn(facts: Fields): void {
    const short = Object.entries(facts).map(([name, value]) => [name.replace(/^ansible_/, ''), value]);
    Object.assign(this.facts, facts, {
      ansible_facts: { ...(this.facts.ansible_facts as Fields), ...Object.fromEntries(short) },
    });
  }

  forget(): void {
    for (const name of Object.keys(this.facts)) delete this.facts[name];
    this.facts.ansible_facts = {};
  }
}
