import { formatProblem, InputError } from '../base/errors.ts';
import { type Fields, isEmpty } from '../base/values.ts';
import { locate } from '../base/yaml.ts';
import { CONTROLLER, type List, variableOf } from '../catalog/index.ts';
import { Variables } from '../template/index.ts';
import { barePartsOf, firstItem, type Input, inputOf, wildcardsOf, withFiles, withWildcards } from './input.ts';
import { LICENSE } from './roles/commands.ts';
import { HUB_LISTS } from './roles/hub.ts';
import { idleSteering } from './roles/steering.ts';
import { skipWarning, unsupportedLists } from './skips.ts';
import { isUsed, OTHER_SERVICE, straySkips, straysAmong, strayWarnings } from './strays.ts';

const LICENSE_UNAPPLIED = {
  what: 'subscription',
  item: LICENSE,
  msg: `${LICENSE}: is applied only by the role of that name, in a playbook.`,
};

/** A warning for each list of an export that is passed over, because the same files give it under its usual name. */
function hiddenLists(variables: Variables, lists: readonly List[], used: (name: string) => boolean): string[] {
  const { parts } = inputOf(variables, lists);
  return lists
    .flatMap((list) => barePartsOf(variables, list))
    .filter(({ name }) => !parts.some((part) => part.name === name) && !used(name))
    .map(({ list, name, holder }) =>
      formatProblem({
        location: locate(holder, name),
        path: [name],
        message: `is not applied, because ${variableOf(list)} is given too. Move its items there.`,
      }),
    );
}

/**
 * All the lists among the variables, of which there must be one. `unread` is what reading the files left out, and
 * `overlayFiles` has the variables of each file of each overlay.
 */
export async function wholeInput(
  variables: Variables,
  lists: readonly List[],
  unread: readonly string[] = [],
  overlayFiles: readonly (readonly Fields[])[] = [],
): Promise<Input> {
  const wildcards = await wildcardsOf(variables, lists);
  const { parts } = inputOf(variables, lists, { wildcards });
  const overlaid = overlayFiles.map((maps) => withFiles(new Variables(), lists, maps));
  const overlays = overlaid.map((one) => inputOf(one, lists, { wildcards }).parts);
  const used = (name: string): boolean => isUsed(variables, name, overlays);
  const strays = straysAmong(variables, lists, wildcards);
  const hidden = [variables, ...overlaid].flatMap((one) => hiddenLists(one, lists, used));
  const foreign = strays.filter(({ name }) => OTHER_SERVICE.test(name) && !used(name));
  const skipped = [
    ...unsupportedLists(variables, withWildcards(HUB_LISTS, wildcards)),
    ...straySkips(variables, foreign),
  ];
  const steering = idleSteering(variables, lists, { planning: true, isUsed: used });
  const license = isEmpty(variables.layerOf(LICENSE)?.values[LICENSE]) || used(LICENSE) ? [] : [LICENSE_UNAPPLIED];
  const warnings = [...strayWarnings(strays, foreign, used), ...license.map(({ msg }) => msg), ...hidden, ...steering];
  if (!parts.some(({ holder, name }) => holder[name] !== null)) {
    if (variables.has('towerkit_plan'))
      throw new InputError('This is a saved plan, and no variable file. To apply it, use apply --plan FILE.');
    const message =
      'The input has no list to apply, such as controller_organizations. To see the format, run towerkit dump --sandbox.';
    throw new InputError([message, ...warnings, ...skipped.map(skipWarning)].map((line) => ({ message: line })));
  }
  const suspect = strays.filter(({ name, ours }) => ours && !used(name)).map(({ warning }) => warning);
  const unprefixed = lists.flatMap((list) =>
    (list.service === CONTROLLER ? [...new Set([list.name, list.bareName])] : [])
      .filter((name) => firstItem(variables.layerOf(name)?.values[name]) && !used(name))
      .filter((name) => !parts.some((part) => part.name === name))
      .map((name) => ({
        message: `${name}: is not applied, and no template uses it. Did you mean "${variableOf(list)}"?`,
        item: firstItem(variables.layerOf(name)?.values[name]),
      })),
  );
  // A list such as `users` is often about something else. It stops a prune, but is worth a warning only if it looks like ours.
  const likely = unprefixed.filter(({ item }) => item?.organization ?? item?.inventory).map(({ message }) => message);
  const idle = overlayFiles.some((maps) => maps.every(isEmpty)) ? ['An overlay is empty, and changes nothing.'] : [];
  const unapplied = strays
    .filter((stray) => !used(stray.name) && !foreign.includes(stray))
    .map(({ name, warning }) => ({ what: 'list', item: name, msg: warning }));
  return {
    parts,
    overlays,
    variables,
    warnings: [...warnings, ...likely, ...idle],
    omissions: [...unread, ...suspect, ...hidden, ...unprefixed.map(({ message }) => message)],
    unapplied: [...unapplied, ...license],
    skipped,
  };
}
