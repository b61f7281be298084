import { type Fields, filterValues, isMap, mapValues, own } from '../../base/values.ts';
import { decode } from '../engine/decode.ts';
import { members } from '../engine/relations.ts';
import { invalid, ok, refuse, refuseAny } from '../engine/replies.ts';
import { type Action, type Call, json, pick, type Reply, type Row, type Store } from '../engine/schema.ts';
import { checkVariables } from '../engine/variables.ts';
import { created } from '../engine/views.ts';
import { writableValues } from '../engine/writes.ts';
import { slotOf } from '../models/attachments.ts';
import { passwordsNeeded } from '../models/credentials.ts';
import { ALL_PROMPTS, askFlag, checkPrompts, PROMPT_LISTS, PROMPTS } from '../models/prompts.ts';
import { questionsOf } from '../models/surveys.ts';
import { queue } from './lifecycle.ts';
import { copyNodes, credentialsFor, rowsOf, spawn } from './spawn.ts';

const isJobTemplate = ({ table }: Row): boolean => table === 'job_templates';
const promptsOf = (template: Row): string[] => ALL_PROMPTS.filter((name) => askFlag(name) in template);

/** The reply also gives the job's id under the name of its type. */
function started(call: Call, job: Row, status: number, more?: Fields): Reply {
  return created(call, job, { [call.store.model(job.table).type]: job.id, ...more }, status);
}

/** Why a job template cannot run at all. */
export function obstacles(store: Store, template: Row, prompts: Fields): Fields {
  if (!isJobTemplate(template)) return {};
  const project = store.follow(template, 'project');
  const lacking = ['inventory', 'project'].filter((name) => !(prompts[name] ?? template[name]));
  return {
    ...(lacking.length && { resources_needed_to_start: lacking.map((name) => `The template has no ${name}.`) }),
    ...(project?.status === 'failed' && { playbook: ['The last sync of the project failed.'] }),
  };
}

function checkCredentials({ store, body }: Call, template: Row, prompted: unknown): void {
  const slots = rowsOf(store, 'credentials', prompted).map(slotOf);
  const dropped = prompted && store.linked(template, 'credentials').find((stored) => !slots.includes(slotOf(stored)));
  if (dropped) invalid('credentials', `${(dropped as Row).name} can only be replaced by a credential of its type.`);
  const given = isMap(body.credential_passwords) ? body.credential_passwords : body;
  const needed = credentialsFor(store, template, prompted).flatMap(passwordsNeeded);
  if (needed.some((name) => !own(given, name))) refuse({ passwords_needed_to_start: needed });
}

function launch(call: Call, template: Row): Reply {
  const { store, body, user } = call;
  const fields = { ...PROMPTS, ...PROMPT_LISTS, extra_vars: json(null, { check: checkVariables }) };
  const given = decode(
    store,
    filterValues(fields, (_, name) => askFlag(name) in template),
    body,
    true,
  );
  const nulls = filterValues(given, (_, name) => body[name] === null && name !== 'extra_vars');
  refuseAny(mapValues(nulls, () => ['Must not be null.']));
  const { accepted, ignored, errors } = checkPrompts(store, template, given);
  // A job template drops what it did not ask for, where a workflow refuses it.
  const fatal = isJobTemplate(template) ? pick(errors, ['variables_needed_to_start']) : errors;
  refuseAny({ ...fatal, ...obstacles(store, template, accepted) });
  checkCredentials(call, template, accepted.credentials);
  return started(call, spawn(store, template, { created_by: user.id }, accepted), 201, { ignored_fields: ignored });
}

function defaultOf(store: Store, template: Row, name: string): unknown {
  if (/^(credentials|labels)$/.test(name) && !store.linked(template, name).length) return undefined;
  if (name === 'credentials') {
    return store.linked(template, name).map((credential) => {
      return { ...pick(credential, ['id', 'name', 'credential_type']), passwords_needed: passwordsNeeded(credential) };
    });
  }
  if (name in PROMPT_LISTS) return store.linked(template, name).map((row) => pick(row, ['id', 'name']));
  return PROMPTS[name]?.table ? pick(store.follow(template, name) ?? {}, ['id', 'name']) : template[name];
}

function describeLaunch({ store }: Call, template: Row): Reply {
  const prompts = promptsOf(template);
  const asks = pick(template, prompts.map(askFlag));
  const passwords = store.linked(template, 'credentials').flatMap(passwordsNeeded);
  const variables = questionsOf(template).flatMap(({ required, variable }) => (required ? [variable] : []));
  const inventoryNeeded = isJobTemplate(template) && !template.inventory;
  return ok({
    can_start_without_user_input: !(Object.values(asks).some(Boolean) || passwords.length || variables.length),
    passwords_needed_to_start: passwords,
    ...asks,
    survey_enabled: questionsOf(template).length > 0,
    variables_needed_to_start: variables,
    credential_needed_to_start: false,
    inventory_needed_to_start: inventoryNeeded,
    [`${store.model(template.table).type}_data`]: pick(template, ['name', 'id', 'description']),
    defaults: Object.fromEntries(prompts.map((name) => [name, defaultOf(store, template, name)])),
  });
}

export const LAUNCH: Action = { GET: describeLaunch, POST: launch };

export const RELAUNCH: Action = {
  GET: () => ok({ passwords_needed_to_start: [] }),
  POST(call, earlier) {
    const { store, user } = call;
    const origin = { launch_type: 'relaunch', created_by: user.id };
    const job = queue(store, earlier.table, {
      ...writableValues(store, earlier),
      ...pick(earlier, ['name', 'organization', 'unified_job_template']),
      ...origin,
    });
    for (const { name, to } of store.where('links', { from: earlier })) store.link(job, String(name), to as Row);
    copyNodes(store, members(store, earlier, 'workflow_nodes'), job);
    return started(call, job, 201);
  },
};

/** Syncs a project or an inventory source. */
export const UPDATE: Action = {
  GET: (_, template) => ok({ can_update: template.scm_type !== '' }),
  POST(call, template) {
    if (template.scm_type === '') refuse({ detail: 'A manual project cannot be synced.' }, 405);
    return started(call, spawn(call.store, template, { created_by: call.user.id }), 202);
  },
};
