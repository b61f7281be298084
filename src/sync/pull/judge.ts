// Pull compares nothing itself. It asks the modules, in check mode, so it cannot disagree with a plan.
import type { TowerError } from '../../base/errors.ts';
import { type Item, isPending } from '../../base/items.ts';
import { Memo } from '../../base/memo.ts';
import { type Fields, filterValues, leavesOf, mapLeaves, mapValues, toJson } from '../../base/values.ts';
import { Unsafe } from '../../base/yaml.ts';
import { type Module, type Runner, type RunTaskOptions, type Task, TowerModule, taskOf } from '../../core/index.ts';
import { ApiError } from '../../http/index.ts';
import { spellingsOf } from '../../params/index.ts';
import type { ConfigEntry } from '../entry.ts';
import { optionsOf } from '../items.ts';
import { isFatal } from '../run.ts';

/** What a module makes of some options, on the server as it is. */
export interface Verdict {
  /** An exact plan would find nothing to change, and nothing undeclared. */
  agrees: boolean;
  /** The object, if it exists. */
  self?: Item | undefined;
  task?: Task;
  error?: TowerError;
}

/** A deletion finds its object and needs no other option, so one that stops there is a lookup. */
class Lookup extends TowerModule {
  override async delete_if_needed(_: string, existing: Item | null): Promise<never> {
    this.offer({ SELF: existing ?? undefined });
    return this.finish() as never;
  }
}

function lookupOf(module: Module): Module {
  return {
    ...module,
    rules: {},
    params: mapValues(module.params, (param) => ({ ...param, required: false })),
    run: (given, args) => module.run(new Lookup(taskOf(given)), { ...args, state: 'absent' }),
  };
}

/** The options that say which object is meant, apart from its name: its holders and its owner. */
export function locatingOptions({ params, resource }: Module): string[] {
  const owners = ['organization', 'user', 'team', 'unified_job_template_type'];
  return [...(resource?.identity.slice(1) ?? []), ...owners.filter((name) => params[name]?.field === false)];
}

export const withoutTags = (value: unknown): unknown =>
  mapLeaves(value, (leaf) => (leaf instanceof Unsafe ? leaf.value : leaf));

export class Judge {
  readonly #verdicts = new Memo();
  readonly #lookups = new Map<Module, Module>();

  /** `runner` keeps what it reads for the whole pull. `home` is the organization that the pull keeps to. */
  constructor(
    private readonly runner: Runner,
    readonly home: string | undefined,
  ) {}

  /** With `anywhere`, a name alone is sought in every organization, although the pull keeps to one. */
  ofOptions({ kind, module }: ConfigEntry, args: Fields, { anywhere = false } = {}): Promise<Verdict> {
    // A stored secret cannot be compared, so it is no difference.
    const keeping = module.params.update_secrets ? { ...args, update_secrets: false } : args;
    return this.#ask([kind, anywhere], module, keeping, anywhere);
  }

  /** The verdict on an item in place of the entry's own. An `Unsafe` text in it counts as tagged. */
  ofItem(entry: ConfigEntry, item: Fields): Promise<Verdict> {
    const literal = leavesOf(item).flatMap((leaf) => (leaf instanceof Unsafe ? [leaf.value] : []));
    const conventions = { ...entry.conventions, literal, written: item };
    return this.ofOptions(
      entry,
      optionsOf(withoutTags(item) as Fields, entry.module, entry.dialect ?? {}, conventions),
    );
  }

  /** Finds an entry's object under its name or its new name, whatever is wrong with its other options. */
  async find({ kind, module, args }: ConfigEntry, { anywhere = false } = {}): Promise<Verdict> {
    const lookup = this.#lookups.get(module) ?? lookupOf(module);
    this.#lookups.set(module, lookup);
    const spellings = spellingsOf(module.params);
    const options = Object.fromEntries(Object.entries(args).map(([key, value]) => [spellings.get(key), value]));
    const [naming = 'name'] = module.resource?.identity ?? [];
    const where = filterValues(options, (_, name) => locatingOptions(module).includes(name));
    const named = (name: unknown): Promise<Verdict> =>
      this.#ask(['find', kind, anywhere], lookup, { ...where, [naming]: name }, anywhere);
    const found = await named(options[naming]);
    return found.self || found.error || !options[`new_${naming}`] ? found : named(options[`new_${naming}`]);
  }

  #ask(key: unknown[], module: Module, args: Fields, anywhere: boolean): Promise<Verdict> {
    return this.#verdicts.once(toJson([key, args]), async () => {
      const verdict: Verdict = { agrees: false };
      const inspect = (task: Task): void => {
        const [self] = [task.subjects.SELF ?? []].flat();
        const omitsSecret =
          args.state === 'enforced' && [...task.keptSecrets.values()].some(({ declared }) => !declared);
        // A sync that an item asks for is no difference either.
        const agrees = task.changes.every(({ action }) => action === 'run') && !omitsSecret;
        Object.assign(verdict, { agrees, task, self: isPending(self?.id) ? undefined : self });
      };
      const home = anywhere ? undefined : this.home;
      const options: RunTaskOptions = { check: true, isolated: true, sparing: true, unsetSecrets: 'assume', home };
      await this.runner.run(module, args, { ...options, inspect }).catch((error: TowerError) => {
        // A failed read says nothing about the object.
        if (isFatal(error) || error instanceof ApiError) throw error;
        verdict.error = error;
      });
      return verdict;
    });
  }
}
