import { randomUUID } from 'node:crypto';
import { type Fields, isMap, mapValues, toJson } from '../../base/values.ts';
import { may } from '../engine/access.ts';
import { decode, mustBeList, toInteger } from '../engine/decode.ts';
import { crash, forbid, invalid, ok, Refusal, refuse, refuseAny } from '../engine/replies.ts';
import { type Call, json, parent, pick, type Reply, type Route, type Row, ref, text } from '../engine/schema.ts';
import { checkVariables, variablesOf } from '../engine/variables.ts';
import { created, urlOf } from '../engine/views.ts';
import { draftOf, insert, remove } from '../engine/writes.ts';
import { setting } from '../models/default-settings.ts';
import { checkPrompts, PROMPT_LISTS, SAVED_PROMPTS } from '../models/prompts.ts';
import { queue } from '../runs/lifecycle.ts';

const ITEMS = json([], { required: true, check: mustBeList });

/** Reads every item before anything is written, since one bad item fails the batch. */
function readAll(name: string, items: unknown, read: (item: Fields) => Fields): Fields[] {
  const errors: Fields = {};
  const results = (items as unknown[]).map((item, index) => {
    try {
      return read(isMap(item) ? item : invalid('__all__', 'Must be an object.'));
    } catch (error) {
      if (!(error instanceof Refusal) || error.reply.status !== 400) throw error;
      errors[index] = error.reply.body;
      return {};
    }
  });
  return Object.keys(errors).length ? refuse({ [name]: errors }) : results;
}

function checkLimit({ store }: Call, items: unknown, name: string): void {
  const limit = Number(setting(store, name));
  if ((items as unknown[]).length > limit) invalid('__all__', `At most ${limit} can be sent at once (${name}).`);
}

function createHosts(call: Call): Reply {
  const { store } = call;
  const { inventory, hosts } = decode(store, { inventory: parent('inventories'), hosts: ITEMS }, call.body);
  const home = store.get('inventories', inventory) as Row;
  if (!may(call, 'admin', home)) forbid();
  checkLimit(call, hosts, 'BULK_HOST_MAX_CREATE');
  const names = (hosts as unknown[]).map((host) => (isMap(host) ? String(host.name).trim() : host));
  const taken = names.filter((name, at) => names.indexOf(name) < at || store.find('hosts', { name, inventory }));
  if (taken.length) invalid('__all__', `These host names are taken or given twice: ${toJson(taken)}.`);
  const drafts = readAll('hosts', hosts, (host) => draftOf({ ...call, body: { ...host, inventory } }, 'hosts'));
  const shown = drafts.map((draft) => {
    const host = insert(store, 'hosts', draft);
    const values = pick(host, ['name', 'enabled', 'instance_id', 'description', 'variables', 'id']);
    return { ...values, url: urlOf(call.store, host), inventory: urlOf(call.store, home) };
  });
  return ok({ url: urlOf(call.store, home), hosts: shown }, 201);
}

function deleteHosts(call: Call): Reply {
  const { store } = call;
  const ids = decode(store, { hosts: ITEMS }, call.body).hosts as unknown[];
  const limit = Number(setting(store, 'BULK_HOST_MAX_DELETE'));
  if (ids.length > limit) {
    const counts = { BULK_HOST_MAX_DELETE: [String(limit)], Hosts_count: [String(ids.length)] };
    refuse({ ERROR: [`At most ${limit} hosts can be deleted at once.`], ...counts });
  }
  const hosts = ids.flatMap((id) => store.get('hosts', toInteger(id)) ?? []).filter((host) => may(call, 'admin', host));
  const unknown = ids.filter((id) => !hosts.some((host) => host.id === toInteger(id)));
  if (unknown.length) refuse({ hosts: Object.fromEntries(unknown.map((id) => [id, 'There is no such host.'])) });
  for (const host of hosts) remove(store, host);
  return ok({ hosts: Object.fromEntries(hosts.map(({ id, name }) => [id, `The host ${name} was deleted`])) }, 201);
}

const BULK_JOB = {
  name: text({ initial: 'Bulk Job Launch', max: 512 }),
  description: text(),
  extra_vars: json('', { check: checkVariables }),
  organization: ref('organizations'),
  ...(pick(SAVED_PROMPTS, ['inventory', 'limit', 'scm_branch', 'skip_tags', 'job_tags']) as typeof SAVED_PROMPTS),
  jobs: ITEMS,
};

function launchJobs(call: Call): Reply {
  const { store } = call;
  const { jobs, extra_vars, ...values } = decode(store, BULK_JOB, call.body);
  checkLimit(call, jobs, 'BULK_JOB_MAX_LAUNCH');
  const nodes = readAll('jobs', jobs, (job) => {
    const template = store.get('unified_job_templates', toInteger(job.unified_job_template));
    if (!template) crash('a bulk launch of a template that does not exist');
    if (!may(call, 'execute', template)) forbid();
    const node = decode(store, { ...SAVED_PROMPTS, ...PROMPT_LISTS, identifier: text() }, job);
    refuseAny(checkPrompts(store, template, { ...node, extra_vars: node.extra_data }).errors);
    return { ...node, unified_job_template: template.id, identifier: node.identifier || randomUUID() };
  });
  const variables = extra_vars ? toJson(variablesOf(extra_vars)) : '';
  const workflow = queue(store, 'workflow_jobs', { ...values, extra_vars: variables, created_by: call.user.id });
  for (const node of nodes) {
    const row = insert(store, 'workflow_job_nodes', { ...node, workflow_job: workflow.id });
    for (const name of Object.keys(PROMPT_LISTS)) {
      for (const id of (node[name] ?? []) as unknown[]) store.link(row, name, store.get(name, toInteger(id)) as Row);
    }
  }
  return created(call, workflow);
}

const OPERATIONS = { host_create: createHosts, host_delete: deleteHosts, job_launch: launchJobs };

export const BULK_ROUTES: Record<string, Route> = {
  bulk: { GET: ({ path }) => ok(mapValues(OPERATIONS, (_, name) => `${path}${name}/`)) },
  ...Object.fromEntries(Object.entries(OPERATIONS).map(([name, POST]) => [`bulk/${name}`, { POST }])),
};
