import type { Item } from '../base/items.ts';
import { dig } from '../base/paths.ts';

/** The members of a relation, where the object's own row lists them all and so saves a request. */
export function membersInRow(item: Item, relation: string): Item[] | undefined {
  if (item.type === 'workflow_job_template_node' && Array.isArray(item[relation])) {
    return item[relation].map((id: number) => ({ id, type: item.type }));
  }
  const summary = dig(item, 'summary_fields', relation);
  if (item.type === 'job_template' && relation === 'credentials') return summary as Item[] | undefined;
  // A row lists at most ten labels, and says how many there are.
  const labels = relation === 'labels' ? (summary as { count: number; results: Item[] } | undefined) : undefined;
  return labels && labels.count === labels.results.length ? labels.results : undefined;
}
