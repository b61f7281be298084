// The variables that steer the configuration roles, as opposed to the lists that they apply.
import { formatProblem } from '../../base/errors.ts';
import { didYouMean } from '../../base/suggest.ts';
import { locate } from '../../base/yaml.ts';
import type { List } from '../../catalog/index.ts';
import type { Variables } from '../../template/index.ts';
import { EXCLUDED_ROLES, PARTS } from './dispatcher.ts';
import { enforcingVariables } from './names.ts';

export const WILDCARDS = 'dispatch_include_wildcard_vars';
export const OBJECT_ROLES = 'aap_configuration_apply_object_roles';
export const CREATED_LABELS = 'aap_configuration_autocreate_labels';

export const ROLE_LISTS = ['aap', ...PARTS].map((part) => `${part}_configuration_dispatcher_roles`);

/** These say how the roles wait, log and keep their own files. They change nothing on a server. */
const HARMLESS = /_(secure_logging|async_(retries|delay|dir|timeout)|loop_delay|working_dir|filetree_read_tasks)$/;

const STEERING = /^(controller|tower|aap|platform|gateway|eda)_configuration_|^dispatch_|_enforce_defaults$/;

/** True for a variable that is named like one of those that steer the roles, and so is no list. */
export function isSteering(name: string): boolean {
  return STEERING.test(name) || HARMLESS.test(name) || /_configuration_/.test(name);
}

/**
 * A warning for each variable that seems to steer the roles and that has no effect. Only `dispatch` goes by the lists
 * of roles, so `planning` warns of those too. A variable that a template uses is the user's own.
 */
export function idleSteering(
  variables: Variables,
  lists: readonly List[],
  { planning, isUsed }: { planning: boolean; isUsed(name: string): boolean },
): string[] {
  const switches = [WILDCARDS, OBJECT_ROLES, CREATED_LABELS, EXCLUDED_ROLES, ...lists.flatMap(enforcingVariables)];
  const known = planning ? switches : [...switches, ...ROLE_LISTS];
  return variables
    .names()
    .filter((name) => STEERING.test(name) && !HARMLESS.test(name) && !known.includes(name) && !isUsed(name))
    .map((name) => {
      const message = ROLE_LISTS.includes(name)
        ? `steers only the dispatch role. To leave a list out of a plan, use ${EXCLUDED_ROLES}.`
        : `has no effect in towerkit.${didYouMean(name, known)}`;
      return formatProblem({ location: locate(variables.layerOf(name)?.values, name), path: [name], message });
    });
}
