import { type Fields, filterValues, isEmpty, isMap, p, type Ref } from '../../src/kit.ts';

/** A reference narrowed by what other options say about it, such as its type or organization. */
export function qualified<R extends Ref | null | undefined>(ref: R, by: Fields): R | Fields {
  const known = filterValues(by, (value) => !isEmpty(value));
  if (isEmpty(ref) || isEmpty(known)) return ref;
  const key: Fields = isMap(ref) ? ref : { name: ref };
  return { ...known, ...key };
}

export const unified_job_template_type = p.choice(
  ['job_template', 'workflow_job_template', 'project', 'inventory_source', 'system_job_template'],
  {
    field: false,
    help: 'Type of unified_job_template. Give it if, for example, a project and a job template have the same name.',
  },
);
