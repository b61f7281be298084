import { dig } from '../../base/paths.ts';
import type { Fields } from '../../base/values.ts';
import type { Item } from '../types.ts';
import { type Shared, STAND_IN } from './directory.ts';

const NAMES = ['Member', 'Admin'] as const;

/** Being a member or an admin of one organization or team, which has the controller's id `object`. */
export interface Role {
  endpoint: Shared;
  object: number;
  name: (typeof NAMES)[number];
}

const fieldOf = (name: string): string => `${name.toLowerCase()}_role`;

/** The roles of an organization or team that only the gateway has, as `summary_fields.object_roles` would give them. */
export function standInRoles(endpoint: Shared, gatewayId: number): Fields {
  const first = STAND_IN + gatewayId * 4 + (endpoint === 'teams' ? 2 : 0);
  return Object.fromEntries(NAMES.map((name, index) => [fieldOf(name), { id: first + index, name }]));
}

/** Knows which of the controller's older roles stand for memberships, from the rows of their objects. */
export class RoleIds {
  readonly #roles = new Map<unknown, Role>();
  readonly #ids = new Map<string, number>();

  learn(endpoint: Shared, row: Item): void {
    for (const name of NAMES) {
      const id = dig(row, 'summary_fields', 'object_roles', fieldOf(name), 'id');
      if (typeof id !== 'number') continue;
      this.#roles.set(id, { endpoint, object: row.id, name });
      this.#ids.set(`${endpoint}/${row.id}/${name}`, id);
    }
  }

  role(id: unknown): Role | undefined {
    return this.#roles.get(Number(id));
  }

  idOf({ endpoint, object, name }: Role): number | undefined {
    if (object > STAND_IN) return dig(standInRoles(endpoint, object - STAND_IN), fieldOf(name), 'id') as number;
    return this.#ids.get(`${endpoint}/${object}/${name}`);
  }
}

/** The membership that a row of the controller's `roles` stands for, if it stands for one. */
export function roleOfRow({ name, summary_fields: summary }: Item): Role | undefined {
  const endpoint = `${dig(summary, 'resource_type')}s`;
  const known = NAMES.find((one) => one === name);
  if (!known || (endpoint !== 'organizations' && endpoint !== 'teams')) return undefined;
  return { endpoint, object: Number(dig(summary, 'resource_id')), name: known };
}
