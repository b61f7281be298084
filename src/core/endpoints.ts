import { dig } from '../base/paths.ts';
import { type Fields, own } from '../base/values.ts';

/** What identifies the objects of one endpoint. */
export interface Endpoint {
  /** As in an object's `type`. */
  type: string;
  nameField: string;
  /** The fields that a name is unique within, each with its endpoint, in the order of a named URL. */
  parents: Readonly<Record<string, string>>;
  /** The reference whose organization the server copies. */
  organizationFrom?: string;
  /** Also listed under `unified_job_templates`, with the same id. */
  unified?: boolean;
}

const organization = 'organizations';
const inventory = 'inventories';

const ENDPOINTS: Record<string, Partial<Endpoint>> = {
  applications: { type: 'o_auth2_application', parents: { organization } },
  credential_input_sources: { nameField: 'input_field_name', parents: { target_credential: 'credentials' } },
  credential_types: {},
  credentials: { parents: { credential_type: 'credential_types', organization } },
  execution_environments: {},
  groups: { parents: { inventory } },
  hosts: { parents: { inventory } },
  instance_groups: {},
  instances: { nameField: 'hostname' },
  inventories: { type: 'inventory', parents: { organization } },
  inventory_sources: { parents: { inventory }, organizationFrom: 'inventory', unified: true },
  job_templates: { parents: { organization }, organizationFrom: 'project', unified: true },
  labels: { parents: { organization } },
  notification_templates: { parents: { organization } },
  organizations: {},
  projects: { parents: { organization }, unified: true },
  role_definitions: {},
  schedules: { parents: { unified_job_template: 'unified_job_templates' } },
  system_job_templates: { unified: true },
  teams: { parents: { organization } },
  unified_job_templates: { parents: { organization } },
  users: { nameField: 'username' },
  workflow_job_template_nodes: {
    nameField: 'identifier',
    parents: { workflow_job_template: 'workflow_job_templates' },
  },
  workflow_job_templates: { parents: { organization }, unified: true },
};

export function endpointOf(name: string): Endpoint {
  return { type: name.replace(/s$/, ''), nameField: 'name', parents: {}, ...own(ENDPOINTS, name) };
}

/** False for jobs, tokens, sub-lists and whatever else is not configuration, and so is never cached. */
export function isKnownEndpoint(name: string): boolean {
  return Object.hasOwn(ENDPOINTS, name);
}

export function endpointOfType(type: unknown): string | undefined {
  return Object.keys(ENDPOINTS).find((name) => endpointOf(name).type === type);
}

export function organizationOf(item: Fields): number | null {
  const id =
    item.type === 'organization' ? item.id : (item.organization ?? dig(item, 'summary_fields', 'organization', 'id'));
  return typeof id === 'number' ? id : null;
}

/** The name of whatever holds the object, for telling apart objects of one name. */
export function parentNameOf(item: Fields): string | undefined {
  const holder = Object.keys(endpointOf(endpointOfType(item.type) ?? '').parents).at(-1);
  return dig(item, 'summary_fields', holder ?? '', 'name') as string | undefined;
}

/** `job_template` as it reads in a sentence. */
export function wordsOf(type: unknown): string {
  return String(type).replace('o_auth2_', '').replaceAll('_', ' ');
}
