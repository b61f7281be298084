// An extension is a field, or a choice for a field, that a controller has and that towerkit has no option for.
import { own } from '../base/values.ts';

/** One field, as a server describes it. */
export interface DescribedField {
  /** Such as `string`, `integer`, `choice`, or `id` for a reference. A list with a path of its own is a `relation`. */
  type: string;
  default?: unknown;
  choices?: readonly unknown[] | undefined;
  /** The server takes the field and never gives it back. */
  writeOnly?: boolean | undefined;
}

/** The fields of AWX 24.6.1 that no option sets, nearly all because the server fills them in. They are no extensions. */
const STANDARD = new Set(
  `ansible_facts_modified auth capacity client_id client_secret cloud consumed_capacity cpu cpu_capacity created
  created_by custom_virtualenv dtend dtstart errors external_account has_active_failures has_inventory_sources
  health_check_pending health_check_started hosts_with_active_failures id instance_id instances
  inventory_sources_with_failures ip_address jobs_running jobs_total kind kubernetes last_health_check last_job
  last_job_failed last_job_host_summary last_job_run last_login last_seen last_update_failed last_updated ldap_dn
  managed mem_capacity memory modified modified_by namespace next_job_run next_run pending_deletion
  percent_capacity_remaining protocol related reverse_peers scm_revision status summary_fields team timezone
  total_groups total_hosts total_inventory_sources type until url user uuid version`.split(/\s+/),
);

export function isStandard(field: string): boolean {
  return STANDARD.has(field);
}

const PLAIN = ['string', 'choice', 'integer', 'float', 'decimal', 'boolean', 'json'];

/** True for a field whose value can be read, compared and written as it is. An id means nothing on another server. */
export function isPlainField(fields: Readonly<Record<string, DescribedField>> | undefined, name: string): boolean {
  const field = own(fields ?? {}, name);
  return field !== undefined && PLAIN.includes(field.type) && !field.writeOnly;
}
