// Nothing runs: an activation only goes through the states that a real one has.
import { dig } from '../../base/paths.ts';
import { type Fields, isMap, mapValues } from '../../base/values.ts';
import { parseData, parseMap, toYaml } from '../../base/yaml.ts';
import { idsIn } from '../engine/decode.ts';
import { forbid, invalid, ok, refuse } from '../engine/replies.ts';
import {
  type Call,
  choice,
  computed,
  fixed,
  flag,
  json,
  MASK,
  NAMED,
  type Reply,
  type Row,
  ref,
  type Store,
  text,
} from '../engine/schema.ts';
import { remove } from '../engine/writes.ts';
import { hashOf, mayHaveSource } from './projects.ts';
import { conflict, type EdaModels, organization_id, typeNameOf, viewOf } from './schema.ts';

/** Milliseconds that it takes to start, stop or delete one. */
const DELAY = 50;

const BUSY = ['starting', 'running', 'stopping', 'deleting'];
const UNFIT_TYPES = ['Container Registry', 'GPG Public Key', 'Source Control'];
const DONE = ok(undefined, 204);

function pass(store: Store, row: Row, now: Fields, status: string): void {
  store.update(row, now);
  store.clock.after(DELAY, () => row.status === now.status && store.update(row, { status }));
}

const start = (store: Store, row: Row): void => pass(store, row, { is_enabled: true, status: 'pending' }, 'running');

function mappingsOf({ source_mappings }: Fields): Fields[] {
  const mappings = (source_mappings && parseData(String(source_mappings))) || [];
  return Array.isArray(mappings) ? mappings.filter(isMap) : invalid('source_mappings', 'Must be a list.');
}

function checkMappings(store: Store, draft: Fields, rulebook: Row | undefined): void {
  const mappings = mappingsOf(draft);
  const refused = (message: string): never => invalid('source_mappings', message);
  for (const { source_name, event_stream_id, event_stream_name, rulebook_hash } of mappings) {
    if (!rulebook || rulebook_hash !== hashOf(rulebook)) refused('The rulebook has changed.');
    else if (!mayHaveSource(rulebook, source_name)) refused(`The rulebook has no source ${source_name}.`);
    if (store.get('event-streams', event_stream_id)?.name !== event_stream_name) refused('There is no such stream.');
  }
  for (const key of ['source_name', 'event_stream_id'])
    if (new Set(mappings.map((one) => one[key])).size < mappings.length) refused(`A ${key} is given twice.`);
}

function checkCredentials(store: Store, draft: Fields): void {
  const variables = Object.keys(parseMap(String(draft.extra_var ?? '')) ?? {});
  for (const id of draft.eda_credentials as number[]) {
    const credential = store.get('eda-credentials', id);
    if (UNFIT_TYPES.includes(typeNameOf(store, credential))) invalid('eda_credentials', 'One is of another type.');
    const injected = Object.keys(dig(store.follow(credential, 'credential_type_id'), 'injectors', 'extra_vars') ?? {});
    const clash = injected.find((name) => variables.includes(name));
    if (clash) invalid('non_field_errors', `A credential also sets the variable ${clash}.`);
  }
}

function check({ store }: Call, draft: Fields, old?: Row): void {
  if (old && (old.is_enabled || BUSY.includes(String(old.status)))) refuse('Disable it, and let it stop.', 409);
  const rulebook = store.get('rulebooks', draft.rulebook_id);
  checkCredentials(store, draft);
  checkMappings(store, draft, rulebook);
  if (rulebook) Object.assign(draft, { rulebook_name: rulebook.name, project_id: rulebook.project_id });
}

function saved({ store }: Call, row: Row): void {
  const members = {
    eda_credentials: (row.eda_credentials as number[]).map((id) => store.get('eda-credentials', id)),
    event_streams: mappingsOf(row).map(({ event_stream_id }) => store.get('event-streams', event_stream_id)),
  };
  for (const [name, rows] of Object.entries(members)) {
    for (const old of store.linked(row, name)) store.unlink(row, name, old);
    for (const member of rows) if (member) store.link(row, name, member);
  }
  if (row.is_enabled) start(store, row);
}

function enable({ store }: Call, row: Row): Reply {
  if (row.is_enabled) return DONE;
  if (BUSY.includes(String(row.status))) conflict('It has not stopped yet.');
  if (!row.decision_environment_id) refuse({ errors: 'It has no decision environment.' });
  start(store, row);
  return DONE;
}

function disable({ store }: Call, row: Row): Reply {
  if (row.is_enabled) pass(store, row, { is_enabled: false, status: 'stopping' }, 'stopped');
  return DONE;
}

function restart({ store }: Call, row: Row): Reply {
  if (!row.is_enabled) forbid('It is disabled.');
  store.update(row, { restart_count: Number(row.restart_count) + 1 });
  start(store, row);
  return DONE;
}

/** The variables are written anew, with a mask for vaulted text. */
function shownVariables(_: Store, { extra_var }: Row): string | null {
  const masked = (value: unknown): unknown => (String(value).includes('$ANSIBLE_VAULT;') ? MASK : value);
  return extra_var ? toYaml(mapValues(parseMap(String(extra_var)) ?? {}, masked), { sortKeys: true }) : null;
}

const linkedRows =
  (name: string) =>
  (store: Store, row: Row): Fields[] =>
    store.linked(row, name).map((member) => viewOf(store, member));

export const ACTIVATIONS: EdaModels = {
  activations: {
    type: 'activation',
    fields: {
      ...NAMED,
      organization_id,
      is_enabled: flag(true),
      status: fixed(text({ initial: 'pending' })),
      project_id: fixed(ref('projects')),
      rulebook_id: ref('rulebooks', { required: true }),
      rulebook_name: fixed(text()),
      git_hash: computed((store, row) => store.follow(row, 'project_id')?.git_hash ?? ''),
      decision_environment_id: ref('decision-environments', { required: true }),
      awx_token_id: ref('users/me/awx-tokens'),
      extra_var: text({
        check: (value) => (parseMap(String(value)) ? undefined : 'Must be a map.'),
        show: shownVariables,
      }),
      eda_credentials: json([], { check: idsIn('eda-credentials'), show: linkedRows('eda_credentials') }),
      source_mappings: text(),
      event_streams: computed(linkedRows('event_streams')),
      restart_policy: choice(['on-failure', 'always', 'never']),
      restart_count: fixed(json(0)),
      log_level: choice(['error', 'info', 'debug']),
      k8s_service_name: text({ initial: null }),
      skip_audit_events: flag(),
      restart_on_project_update: flag(),
      enable_persistence: flag(),
      rule_engine_credential_id: ref('eda-credentials'),
    },
    unique: ['name'],
    nameAnywhere: true,
    unlisted: ['git_hash'],
    filters: ['decision_environment_id'],
    nested: { alone: ['organization', 'project', 'rulebook', 'decision_environment'] },
    actions: { enable: { POST: enable }, disable: { POST: disable }, restart: { POST: restart } },
    check,
    saved,
    delete({ store }, row): Reply {
      store.update(row, { status: 'deleting' });
      store.clock.after(DELAY, () => remove(store, row));
      return DONE;
    },
  },
};
