// The variables that look like lists and are not applied.
import { formatProblem, type Problem } from '../base/errors.ts';
import { didYouMean } from '../base/suggest.ts';
import { isEmpty, leavesOf, toJson } from '../base/values.ts';
import { locate } from '../base/yaml.ts';
import { type List, variablesOf } from '../catalog/index.ts';
import type { Variables } from '../template/index.ts';
import { CONNECTION_VARIABLES } from './connection.ts';
import type { Skip } from './findings.ts';
import { firstItem, type Input, namesOf, type Wildcards, wildcardsOf } from './input.ts';
import { COMMAND_LISTS } from './roles/commands.ts';
import { HUB_LISTS } from './roles/hub.ts';
import { isSteering, WILDCARDS } from './roles/steering.ts';
import { HUB, unsupportedLists } from './skips.ts';

/** True if a template in any variable mentions this name, so that its value may well end up in a list. */
export function isUsed(variables: Variables, name: string, overlays: Input['overlays'] = []): boolean {
  const mentions = (leaf: unknown): boolean =>
    typeof leaf === 'string' && /\{[{%]/.test(leaf) && leaf.split(/\W+/).includes(name);
  const values = variables.names().map((other) => variables.layerOf(other)?.values[other]);
  return [...values, ...overlays.flat().map((part) => part.holder[part.name])].some((one) =>
    leavesOf(one).some(mentions),
  );
}

export const OTHER_SERVICE = /^(ah|hub|eda|gateway)_/;

interface Stray {
  name: string;
  warning: string;
  /** It may have been meant as a list that a prune goes by. */
  ours: boolean;
  /** Given if its name is a near miss for that of a list. */
  slip?: Problem | undefined;
  /** What to write instead, with a space before it, if towerkit can tell. */
  advice?: string;
}

/** The variables that look like lists of the format but are not applied, each with a warning. */
export function straysAmong(variables: Variables, lists: readonly List[], wildcards: Wildcards): Stray[] {
  const { prefixed, all } = namesOf(lists);
  return variables.names().flatMap((name): Stray[] => {
    const holder = variables.layerOf(name)?.values ?? {};
    // EDA's kinds are its own, so a controller's list of a like name is never what was meant.
    const hint = didYouMean(
      name,
      name.startsWith('eda_') ? prefixed.filter((one) => one.startsWith('eda_')) : prefixed,
    );
    const ours = /^(controller|tower|aap)_/.test(name);
    // A misspelt name is suspect whatever it holds, such as a template or the one map of settings.
    const filled =
      firstItem(holder[name]) ?? (hint && !isEmpty(holder[name]) && /^\{|\{[{%]/.test(toJson(holder[name])));
    if (all.includes(name) || wildcards.has(name) || HUB_LISTS.includes(name) || isSteering(name) || !filled) return [];
    // A leading underscore is how people mark a helper, such as the target of a YAML anchor.
    if (CONNECTION_VARIABLES.includes(name) || name.startsWith('_')) return [];
    if (!ours && !hint && !OTHER_SERVICE.test(name)) return [];
    const command = COMMAND_LISTS.find((list) => variablesOf(list).includes(name));
    const location = locate(holder[name]);
    if (command) {
      const message = `is applied only by the role controller_${command.role}, in a playbook.`;
      return [{ name, warning: formatProblem({ location, path: [name], message }), ours: false }];
    }
    const meant = lists.find(({ role }) => name.endsWith(`_${role}`) && ours);
    const joinable = prefixed.some((one) => name.startsWith(`${one}_`))
      ? ` ${WILDCARDS}: true would add it to one.`
      : '';
    const advice = meant ? ` Did you mean "${variablesOf(meant)[0]}"?` : hint || joinable;
    const message = `is not a list that towerkit applies.${advice}`;
    const problem = { location, path: [name], message };
    const slip = meant || hint ? problem : undefined;
    if (HUB.test(name)) return [{ name, warning: formatProblem(problem), ours: false }];
    // EDA has lists that towerkit lacks, such as `eda_users`. Those say nothing about the objects that a prune takes.
    return [{ name, warning: formatProblem(problem), ours: !name.startsWith('eda_') || advice !== '', slip, advice }];
  });
}

/** The variables whose names are a near miss for that of a list, and that no template uses. */
export async function misspeltLists(
  variables: Variables,
  lists: readonly List[],
  overlays?: Input['overlays'],
): Promise<Problem[]> {
  return straysAmong(variables, lists, await wildcardsOf(variables, lists)).flatMap(({ name, ours, slip }) =>
    slip && ours && !isUsed(variables, name, overlays) ? [slip] : [],
  );
}

/** The variables that look like lists of the format and that no role applies, each with a warning. */
export function strayLists(variables: Variables, lists: readonly List[], wildcards: Wildcards): Stray[] {
  return straysAmong(variables, [...lists, ...COMMAND_LISTS], wildcards);
}

/**
 * Their warnings. One that is `skipped` gets its warning as a skip. One that is `used` is a part of another variable, as
 * in `"{{ controller_projects_all + controller_projects_dev }}"`, and gets a warning only if its name looks like a slip.
 */
export function strayWarnings(
  strays: readonly Stray[],
  skipped: readonly Stray[],
  used: (name: string) => boolean,
): string[] {
  return strays
    .filter((stray) => !skipped.includes(stray) && (stray.slip !== undefined || !used(stray.name)))
    .map(({ warning }) => warning);
}

/** These strays of the gateway, EDA or the hub as skips. */
export function straySkips(variables: Variables, strays: readonly Stray[]): Skip[] {
  return strays.flatMap(({ name, advice }) =>
    unsupportedLists(variables, [name]).map((skip) =>
      advice ? { ...skip, msg: `towerkit has no list of that name.${advice}` } : skip,
    ),
  );
}
