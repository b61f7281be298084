// The variables that look like lists and are not applied.
import { formatProblem, type Problem } from '../base/errors.ts';
import { didYouMean } from '../base/suggest.ts';
import { isEmpty, leavesOf, toJson } from '../base/values.ts';
import { locate } from '../base/yaml.ts';
import { type List, variablesOf } from '../catalog/index.ts';
import type { Variables } from '../template/index.ts';
import { CONNECTION_VARIABLES } from './connection.ts';
import { firstItem, type Input, namesOf, type Wildcards, wildcardsOf } from './input.ts';
import { COMMAND_LISTS } from './roles/commands.ts';
import { HUB_LISTS } from './roles/hub.ts';
import { isSteering, WILDCARDS } from './roles/steering.ts';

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
    return [{ name, warning: formatProblem(problem), ours: !/^(ah|hub|eda)_/.test(name), slip }];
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
 * Their warnings. One that is `skipped` is told of as that, and one that is `used` is a part of another variable, as in
 * `"{{ controller_projects_all + controller_projects_dev }}"`. Those get a warning only if their name looks like a slip.
 */
export function strayWarnings(
  strays: readonly Stray[],
  skipped: readonly Stray[],
  used: (name: string) => boolean,
): string[] {
  const isSlip = ({ name, slip }: Stray): boolean => slip !== undefined && !/^(ah|hub)_/.test(name);
  return strays
    .filter((stray) => !(skipped.includes(stray) || used(stray.name)) || isSlip(stray))
    .map(({ warning }) => warning);
}
