// The roles that apply one list.
import type { List } from '../../catalog/index.ts';
import { toBoolean } from '../../params/index.ts';
import { inputOf, unsupported, unsupportedLists } from '../../sync/index.ts';
import { ASSIGNMENTS, HUB_ROLES } from '../../sync/roles/index.ts';
import type { Variables } from '../../template/index.ts';
import { type Action, defineAction } from '../actions/action.ts';
import { applyLists } from './apply.ts';
import { optional, type Through } from './settings.ts';

/** The keys of an organization that `assign_default_ee_to_org: false` and the like leave for a later call. */
async function unassigned(variables: Variables): Promise<string[]> {
  const left = Object.entries(ASSIGNMENTS).map(async ([name, keys]) =>
    (await optional(name, variables, toBoolean)) === false ? keys : [],
  );
  return (await Promise.all(left)).flat();
}

export function listRole(list: List, through: Through): Action {
  return defineAction({
    params: {},
    configures: true,
    async run(_, context) {
      const { variables } = context;
      const without = list.module === 'organization' ? await unassigned(variables) : [];
      return applyLists(inputOf(variables, [list], { anyBare: true }), { through, without }, context);
    },
  });
}

/** A role of the hub applies nothing, and says so. */
export function hubRole(role: string): Action {
  return defineAction({
    params: {},
    configures: true,
    run(_, context) {
      const { variables } = context;
      const name = HUB_ROLES.find((entry) => entry.role === role)?.var;
      const skipped = name ? unsupportedLists(variables, [name]) : [unsupported(role)];
      return applyLists({ parts: [], variables, skipped }, { through: 'current' }, context);
    },
  });
}
