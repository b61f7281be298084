import { InputError, inOrder } from '../../base/errors.ts';
import { type Fields, filterValues } from '../../base/values.ts';
import { idOf } from '../claims.ts';
import type { Config } from '../config.ts';
import { Only } from '../plan/only.ts';
import { matchesNothing, picks, type Selector } from '../plan/selectors.ts';
import { Additions } from './additions.ts';
import { judgeDeclared, pullDeclared } from './declared.ts';
import type { Drafts } from './drafts.ts';
import { Editing } from './editing.ts';
import { Findings } from './findings.ts';
import { pullGrants } from './grants.ts';
import type { Server } from './server.ts';
import { selectedObjects, undeclaredGrants, undeclaredObjects, undeclaredSettings, wholeLists } from './undeclared.ts';

export interface RoundOptions {
  prune: boolean;
  selectors: readonly Selector[];
  /** The paths that are folders. */
  folders: readonly string[];
  onProgress?: ((done: number, total: number) => void) | undefined;
}

/** Of the selectors that match no undeclared object, each has to match an item or one of the undeclared `settings`. */
function refuseUnmatched(selectors: readonly Selector[], config: Config, settings: Record<string, Fields>): void {
  const problems = selectors
    .filter((selector) => !(selector.name in (settings[selector.kind] ?? {})))
    .filter((selector) => !config.entries.some((entry) => picks(selector, entry)))
    .map(matchesNothing)
    .map((one) => ({ ...one, message: one.message.replace('the files', 'the files or on the server') }));
  if (problems.length) throw new InputError(problems);
}

/**
 * Edits the drafts, one round after another. Each round reads them anew, so it also checks the round before, and finds
 * what that has brought to light, such as the grants on a new object.
 */
export class Rounds {
  readonly editing: Editing;
  /** What the files referred to before the pull. An exact plan keeps those objects, so they need no item. */
  #referenced: Set<string> | undefined;

  constructor(
    private readonly server: Server,
    private readonly drafts: Drafts,
    private readonly options: RoundOptions,
  ) {
    this.editing = new Editing(drafts, options.prune);
  }

  async next(config: Config): Promise<{ findings: Findings; edited: boolean }> {
    const { prune, selectors, folders, onProgress } = this.options;
    const findings = new Findings(this.server, config, prune);
    const { claims, problems } = findings;
    const only = selectors.length ? new Only(this.server.estate.catalog, config.entries, selectors) : undefined;
    const chosen = new Set(only?.entries(false) ?? config.entries);
    const judged = (await judgeDeclared(findings, onProgress)).filter(({ entry }) => chosen.has(entry));
    const shared = new Set<string>();
    if (!only) await pullGrants(findings, shared);
    if (problems.length) throw new InputError(this.server.runner.secrets.redact(inOrder(problems)));
    await pullDeclared(findings, judged, shared);
    const order = new Map(config.entries.map((entry, index) => [entry, index]));
    findings.proposals.sort(({ entry: a }, { entry: b }) => ((a && order.get(a)) ?? 0) - ((b && order.get(b)) ?? 0));

    const isFirst = !this.#referenced;
    this.#referenced ??= new Set(claims.named.keys());
    for (const key of claims.named.keys())
      if (!this.#referenced.has(key) && !claims.declared.has(key)) claims.named.delete(key);
    const listed = wholeLists(findings, this.drafts);
    const additions = new Additions(findings, this.drafts, folders);
    const { catalog } = this.server.estate;
    const sought = only ? selectors.map(({ kind }) => kind) : [...listed];
    const modules = sought.filter((module) => listed.has(module) && catalog.settingsOf(module));
    const settings =
      modules.length && this.server.seesAll && config.organization === undefined
        ? await undeclaredSettings(findings, modules)
        : {};
    if (only) {
      const referenced = judged.flatMap(({ task }) => [...(task?.view.referenced ?? [])].map(idOf));
      const wanted = new Set(referenced.filter((key) => !claims.named.has(key)));
      const { objects, matched } = await selectedObjects(findings, listed, selectors, wanted);
      const unmatched = selectors.filter((selector) => !matched.has(selector));
      if (isFirst) refuseUnmatched(unmatched, config, settings);
      for (const [module, values] of Object.entries(settings)) {
        const isNamed = (_: unknown, key: string): boolean =>
          selectors.some(({ kind, name }) => kind === module && name === key);
        await additions.addSettings(module, filterValues(values, isNamed));
      }
      await additions.addObjects(objects);
    } else {
      for (const [module, values] of Object.entries(settings)) await additions.addSettings(module, values);
      await additions.addObjects(await undeclaredObjects(findings, listed));
    }
    const edited = this.editing.carryOut(findings);
    if (edited || only) return { findings, edited };
    // Grants come last, because some are made by other items, such as that of a credential with an owner.
    await additions.addGrants(await undeclaredGrants(findings, listed));
    return { findings, edited: this.editing.carryOut(findings) };
  }
}
