import { dig } from '../base/paths.ts';
import type { Item } from '../http/index.ts';
import { endpointOfType } from './endpoints.ts';

/** A role that a user or team was granted. */
export interface Grant {
  /** As the server shows it, such as `Project Admin`. */
  title: string;
  /** Null for a role on the whole system, and on an object that is not found. */
  resource: Item | null;
  /** As the role module takes it, such as `project_admin`. */
  role: string | undefined;
}

/** Reads the rows of a user's or team's `roles`. Only the object that a role is on says what the role is called. */
export function grantsIn(
  rows: readonly Item[],
  find: (endpoint: string, id: number) => Promise<Item[]>,
): Promise<Grant[]> {
  return Promise.all(
    rows.map(async ({ id, name, summary_fields: summary }) => {
      const [endpoint, on] = [endpointOfType(dig(summary, 'resource_type')), dig(summary, 'resource_id')];
      const [resource = null] = endpoint && typeof on === 'number' ? await find(endpoint, on) : [];
      const roles = Object.entries((dig(resource, 'summary_fields', 'object_roles') ?? {}) as Record<string, Item>);
      const role = roles.find(([, one]) => one.id === id)?.[0].replace(/_role$/, '');
      return { title: String(name), resource, role };
    }),
  );
}
