import { type Fields, isEmpty, toJson } from '../../base/values.ts';
import { toInteger } from '../engine/decode.ts';
import { pick, type Row, type Store } from '../engine/schema.ts';
import { variablesOf } from '../engine/variables.ts';
import { insert, writableValues } from '../engine/writes.ts';
import { slotOf } from '../models/attachments.ts';
import { PROMPT_LISTS } from '../models/prompts.ts';
import { maskAnswers, surveyDefaults } from '../models/surveys.ts';
import { queue } from './lifecycle.ts';

export function rowsOf(store: Store, table: string, ids: unknown): Row[] {
  return ((ids ?? []) as unknown[]).flatMap((id) => store.get(table, toInteger(id)) ?? []);
}

/** A prompted credential replaces the template's of the same type. */
export function credentialsFor(store: Store, template: Row, prompted: unknown): Row[] {
  const stored = store.linked(template, 'credentials');
  const added = rowsOf(store, 'credentials', prompted).filter((credential) => !stored.includes(credential));
  return [...new Map([...stored, ...added].map((credential) => [slotOf(credential), credential])).values()];
}

/** Gives a workflow job its own nodes, made from a template's or an earlier job's. */
export function copyNodes(store: Store, nodes: readonly Row[], workflow: Row): void {
  const own = { workflow_job: workflow.id, job: null, do_not_run: false };
  const copies = new Map(
    nodes.map((node) => [node, insert(store, 'workflow_job_nodes', { ...writableValues(store, node), ...own })]),
  );
  for (const [from, copy] of copies) {
    for (const { name, to } of store.where('links', { from }))
      store.link(copy, String(name), copies.get(to as Row) ?? (to as Row));
  }
}

/** Starts a job from any kind of template. `prompts` are those it accepted; `origin` says who or what launched it. */
export function spawn(store: Store, template: Row, origin: Fields, prompts: Fields = {}): Row {
  const { type, jobs = '' } = store.model(template.table);
  const inherited = Object.entries(store.model(jobs).fields).filter(
    ([name, field]) => !field.readOnly || /^(organization|timeout)$/.test(name),
  );
  const variables = {
    ...variablesOf(template.extra_vars),
    ...surveyDefaults(template),
    ...variablesOf(prompts.extra_vars),
  };
  const inventory = type === 'inventory_source' && store.follow(template, 'inventory');
  const values = {
    ...pick(
      { ...template, ...prompts },
      inherited.map(([name]) => name),
    ),
    ...(inventory && { name: `${inventory.name} - ${template.name}` }),
    extra_vars: isEmpty(variables) && type !== 'job_template' ? '' : toJson(maskAnswers(template, variables)),
    unified_job_template: template.id,
    [type]: template.id,
  };
  const job = queue(store, jobs, { ...values, ...origin });
  for (const name of Object.keys(PROMPT_LISTS)) {
    const prompted = [...store.linked(template, name), ...rowsOf(store, name, prompts[name])];
    const members = name === 'credentials' ? credentialsFor(store, template, prompts.credentials) : prompted;
    for (const member of members) store.link(job, name, member);
  }
  copyNodes(store, store.where('workflow_job_template_nodes', { workflow_job_template: template.id }), job);
  return job;
}
