import { InputError, type TowerError } from '../base/errors.ts';
import { KNOWN_LATER } from '../base/items.ts';
import { Deferred } from '../base/references.ts';
import { looksSecret } from '../diff/index.ts';
import type { Param } from '../params/index.ts';
import type { Task } from './task.ts';

/** An option in which a reference stands. */
export interface Holder {
  /** The option as the user spelt it. */
  key: string;
  param: Param | undefined;
  /** The reference is the option's whole value, and not a part of it. */
  whole: boolean;
  /** The option may hold a secret that the server stores. A name or a switch does not. */
  secret: boolean;
}

/** Decides what it means for a task that a reference has no value, as when the variable of an `!env` is unset. */
export class UnsetSecrets {
  /** The module cannot run, because it lacks a value that it needs from the start. */
  blocking = false;

  /**
   * With `keeping`, a secret is needed only where the server has none. `managesObject` is true for a resource, whose
   * check run goes on without a secret, so that the tasks that refer to its object can name theirs too.
   */
  constructor(
    private readonly task: Task,
    readonly keeping: boolean,
    private readonly managesObject: boolean,
  ) {}

  /** What stands in for a reference that has failed, until it is known whether its value has to be written. */
  standIn(holder: Holder, error: TowerError): Deferred {
    const { key, param, whole, secret } = holder;
    const { unsetSecrets, check } = this.task.options;
    const problem = { path: [key], message: error.message };
    const assumed = secret && unsetSecrets === 'assume';
    // A text that only contains a secret, such as a project's URL, cannot be left out.
    const omitted = secret && unsetSecrets === 'omit' && (!whole || looksSecret(key, key));
    const need = (): string => {
      // A resolver that has failed is no mistake in the input, so its error is passed on as it is.
      if (!(error instanceof InputError)) throw error;
      if (omitted) this.task.warnings.push(`A secret of ${key} is left empty: ${error.message}`);
      else if (!assumed) this.task.missing.add(problem);
      return omitted ? '' : KNOWN_LATER;
    };
    if (!(this.keeping && secret)) {
      need();
      // In a list of objects, such as a workflow's nodes, what is missing might be a name.
      this.blocking ||= !(assumed || (secret && param?.kind !== 'list' && this.managesObject && check));
    }
    return new Deferred(error instanceof InputError ? new InputError([problem]) : error, need);
  }

  /** What an empty variable stands for. A pipeline gives one for a secret that it lacks, which must not clear the stored one. */
  standInForEmpty(holder: Holder, variable: unknown): unknown {
    if (!(this.keeping && holder.secret)) return '';
    const unset = this.standIn(holder, new InputError(`the environment variable ${variable} is empty.`));
    return new Deferred(unset.error, () => unset.need(), true);
  }
}
