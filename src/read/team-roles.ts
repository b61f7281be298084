// The older roles API lists roles one team at a time. It can also list the roles of many teams at once, but then does not
// say which team has which. The newer API's assignments, which mirror the older roles, do say that. They cannot stand
// alone, because an assignment that was made directly gives no older role.
import { setImmediate } from 'node:timers/promises';
import { Memo } from '../base/memo.ts';
import { dig } from '../base/paths.ts';
import { assignmentsAt, type Catalog, kindAssigned, roleMirrored } from '../catalog/index.ts';
import { type Client, hasStatus, type Item, PAGE_SIZE } from '../http/index.ts';
import type { BulkLists } from './bulk-lists.ts';
import type { Table } from './table.ts';

const ASSIGNMENTS = assignmentsAt('team');

/** For each object such as `project/3`, the team that has assignments on it, and the older roles that those mirror. */
type Holdings = Map<string, { team: number; roles: Set<string | undefined> }>;

/** Teams of which no two have an assignment on the same object, so that a role on an object points to one team. */
interface Group {
  /** The ids of the teams' member roles. A team holds a role by having its member role among that role's parents. */
  parents: number[];
  holdings: Holdings;
}

/** Makes a role's title, such as `Ad Hoc` or `Project Admin`, comparable with its name: `adhoc`, `project_admin`. */
function lettersOf(role: unknown): string {
  return String(role).toLowerCase().replace(/[ _]/g, '');
}

function holdingsOf(catalog: Catalog, team: number, assignments: readonly Item[]): Holdings {
  const holdings: Holdings = new Map();
  for (const row of assignments) {
    const object = `${kindAssigned(catalog, row)?.type}/${row.object_id}`;
    const definition = { ...(dig(row, 'summary_fields', 'role_definition') as Item), content_type: row.content_type };
    const role = roleMirrored(catalog, definition);
    holdings.set(object, { team, roles: (holdings.get(object)?.roles ?? new Set()).add(role && lettersOf(role)) });
  }
  return holdings;
}

/** The group of each team that has assignments, by the team's id. */
function groupsOf(catalog: Catalog, teams: Table, assignments: Table): Map<number, Group> {
  const [groups, byTeam] = [new Set<Group>(), new Map<number, Group>()];
  for (const team of teams.find({})) {
    const holdings = holdingsOf(catalog, team.id, assignments.find({ team: team.id }));
    const parent = dig(team, 'summary_fields', 'object_roles', 'member_role', 'id');
    if (!holdings.size || typeof parent !== 'number') continue;
    const fits = (group: Group): boolean =>
      group.parents.length < PAGE_SIZE && [...holdings.keys()].every((object) => !group.holdings.has(object));
    const group: Group = [...groups].find(fits) ?? { parents: [], holdings: new Map() };
    group.parents.push(parent);
    for (const [object, held] of holdings) group.holdings.set(object, held);
    groups.add(group);
    byTeam.set(team.id, group);
  }
  return byTeam;
}

/** Finds many teams' roles in few requests. It may miss a role that a team has, but gives none that both APIs do not show. */
export class TeamRoles {
  readonly #reads = new Memo();

  constructor(
    private readonly catalog: Catalog,
    private readonly client: Client,
    private readonly lists: BulkLists,
  ) {}

  /** Gives no roles where the team's own list would be as cheap, or where the server lacks what this takes. */
  of({ id }: Item): Promise<Item[]> {
    return this.#reads.once(`team ${id}`, () =>
      this.#read(id).catch((error: unknown) => {
        if (!hasStatus(error, 400, 403, 404)) throw error;
        this.lists.giveUp(ASSIGNMENTS);
        return [];
      }),
    );
  }

  async #read(team: number): Promise<Item[]> {
    const { catalog, client, lists } = this;
    lists.count(ASSIGNMENTS);
    // This lets the other tasks that are running count too, before the count is looked at.
    await setImmediate();
    const teams = await lists.read('teams');
    const assignments = teams && (await lists.read(ASSIGNMENTS, {}, 2));
    if (!assignments) return [];
    const group = (await this.#reads.once('groups', async () => groupsOf(catalog, teams, assignments))).get(team);
    if (!group || group.parents.length < 2) return [];
    const parents__in = group.parents.join();
    const roles = await this.#reads.once(parents__in, () => client.all('roles', { parents__in }));
    return roles.filter(({ name, summary_fields: on }) => {
      const held = group.holdings.get(`${dig(on, 'resource_type')}/${dig(on, 'resource_id')}`);
      return held?.team === team && held.roles.has(lettersOf(name));
    });
  }
}
