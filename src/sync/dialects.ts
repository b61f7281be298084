import type { Fields } from '../base/values.ts';

/** How the items of a list differ from the options of its module. */
export interface Dialect {
  /** Keys that are no spelling of their option. */
  renames?: Readonly<Record<string, string>>;
  /** What an item that is to be present has unless it says otherwise. */
  defaults?: Fields;
  /** Options in which `{  {` stands for `{{`. */
  braces?: readonly string[];
  /** Options in which an empty value is a value, and so clears. */
  clears?: readonly string[];
  /** Options that `enforce_defaults` leaves alone, beside references and secrets. */
  unenforced?: readonly string[];
}

/** By module. */
export const DIALECTS: Readonly<Record<string, Dialect>> = {
  settings: { clears: ['value'] },
  instance: { unenforced: ['node_type', 'node_state', 'capacity_adjustment'] },
  organization: { renames: { execution_environment: 'default_environment' }, clears: ['default_environment'] },
  user: {
    renames: { user: 'username', firstname: 'first_name', lastname: 'last_name', is_auditor: 'is_system_auditor' },
    unenforced: ['email', 'first_name', 'last_name'],
  },
  credential_type: { defaults: { kind: 'cloud' }, braces: ['injectors'] },
  execution_environment: { clears: ['pull'], unenforced: ['image'] },
  notification_template: { braces: ['messages'], unenforced: ['notification_configuration'] },
  project: { defaults: { scm_type: 'manual' }, clears: ['scm_branch'], unenforced: ['local_path'] },
  inventory: { braces: ['variables'], unenforced: ['kind'] },
  inventory_source: { braces: ['source_vars'] },
  application: { defaults: { authorization_grant_type: 'password', client_type: 'public', redirect_uris: [] } },
  host: { braces: ['variables'] },
  group: { braces: ['variables'] },
  job_template: {
    renames: { survey: 'survey_spec' },
    defaults: { job_type: 'run' },
    clears: ['survey_spec'],
    unenforced: ['credentials'],
  },
  workflow_job_template: { clears: ['survey_spec', 'workflow_nodes'], unenforced: ['webhook_service'] },
  schedule: { unenforced: ['credentials', 'instance_groups', 'forks', 'timeout', 'job_type', 'limit', 'verbosity'] },
};
