// An activation is a running process as well as a record, and EDA stores much of it in forms that are its own.
import { NotFoundError, TaskError } from '../../base/errors.ts';
import { dig } from '../../base/paths.ts';
import { poll } from '../../base/polling.ts';
import { type Fields, filterValues, isEmpty, isMap, toJson, withoutUndefined } from '../../base/values.ts';
import { readVariables } from '../../base/variables.ts';
import { isGone } from '../errors.ts';
import type { Item, RequestOptions } from '../types.ts';
import { type EdaList, LISTS } from './lists.ts';
import { bodyFor, type Rows } from './rows.ts';

export const ACTIVATIONS = 'rulebook_activations';

/** In these states the process has not ended, and EDA refuses to edit or enable the activation. */
const BUSY = ['starting', 'running', 'stopping', 'unresponsive'];

/** Seconds. */
const PATIENCE = 300;

const listIn = (value: unknown): Item[] => (Array.isArray(value) ? value : []);

/** The credentials that people gave an activation. EDA adds one of its own for event streams. */
export function credentialsOf(given: Item): Item[] {
  return listIn(given.eda_credentials).filter(({ managed }) => !managed);
}

/** Reads and writes activations with names for their rulebook, credentials and event streams. */
export class Activations {
  constructor(
    private readonly rows: Rows,
    private readonly signal: AbortSignal | undefined,
  ) {}

  async adapt(given: Item): Promise<Item> {
    const streams = listIn(readVariables(String(given.source_mappings ?? ''))).map((mapping) => ({
      // A mapping keeps the name that the stream had when it was made.
      event_stream:
        listIn(given.event_streams).find(({ id }) => id === mapping.event_stream_id)?.name ?? mapping.event_stream_name,
      source_name: mapping.source_name,
    }));
    return {
      ...(await this.rows.adapt(ACTIVATIONS, given)),
      rulebook: given.rulebook_name,
      eda_credentials: credentialsOf(given).map(({ name }) => name),
      event_streams: streams,
      extra_vars: await this.#ownVariables(given),
      ...(given.status === 'deleting' && { pending_deletion: true }),
    };
  }

  /** The body as EDA takes it. `current` is the adapted row of an activation that is being edited. */
  async bodyFor(wanted: Fields, current: Fields = {}): Promise<Fields> {
    const { project, rulebook, event_streams, eda_credentials, extra_vars, ...rest } = wanted;
    const body = bodyFor(LISTS[ACTIVATIONS] as EdaList, { ...rest, extra_var: extra_vars });
    if (eda_credentials) {
      const credentials = listIn(eda_credentials).map((name) => this.#named('eda-credentials', 'credential', name));
      body.eda_credentials = (await Promise.all(credentials)).map(({ id }) => id);
    }
    const streams = listIn(event_streams ?? current.event_streams);
    if (event_streams) body.source_mappings = '';
    // Mappings hold a digest of the rulebook, and EDA refuses any edit while that is out of date.
    if (project || rulebook || streams.length) {
      const within = { project_id: Number(project ?? current.project) };
      const { id } = await this.#named('rulebooks', 'rulebook', rulebook ?? current.rulebook, within);
      body.rulebook_id = id;
      if (streams.length) body.source_mappings = toJson(await this.#mappings(id, streams));
    }
    return withoutUndefined(body);
  }

  /** Edits an activation. `is_enabled` becomes a request to disable it before the edit, or to enable it afterwards. */
  async update(path: string, { body, ...options }: RequestOptions): Promise<Item> {
    const { send } = this.rows;
    const { is_enabled, ...fields } = body as Fields;
    if (is_enabled === false) await send('POST', `${path}/disable`, { repeatable: true });
    const current = await this.#until(path, 'stopped', (row) =>
      row && (row.is_enabled || !BUSY.includes(String(row.status))) ? row : undefined,
    );
    if (!isEmpty(fields))
      await send('PATCH', path, { ...options, body: await this.bodyFor(fields, await this.adapt(current)) });
    if (is_enabled) await send('POST', `${path}/enable`, { repeatable: true });
    return (await send<Item>('GET', path)).body;
  }

  /** EDA deletes in the background, and until then refuses to delete what the activation uses. */
  async awaitDeletion(path: string): Promise<void> {
    await this.#until(path, 'been deleted', (row) => (row ? undefined : true), true);
  }

  async #until<T>(path: string, what: string, look: (row?: Item) => T | undefined, mayGo = false): Promise<T> {
    const read = (): Promise<T | undefined> =>
      this.rows.send<Item>('GET', path).then(
        ({ body }) => look(body),
        (error: unknown) => (mayGo && isGone(error) ? look() : Promise.reject(error)),
      );
    const outcome = await poll({ signal: this.signal }, what, read, { timeout: PATIENCE });
    if (outcome !== undefined) return outcome;
    throw new TaskError(`The activation has not ${what} after ${PATIENCE} s. Check EDA's workers, and run again.`);
  }

  /** Older servers add to `extra_var` what the credentials inject, and refuse to be sent those variables. */
  async #ownVariables(given: Item): Promise<string> {
    const text = String(given.extra_var ?? '');
    const credentials = text ? listIn(given.eda_credentials) : [];
    const types = credentials.map((one) => this.rows.byId('credential_types', dig(one, 'credential_type', 'id')));
    const injected = (await Promise.all(types)).flatMap((type) =>
      Object.keys(dig(type, 'injectors', 'extra_vars') ?? {}),
    );
    const variables = injected.length ? readVariables(text) : undefined;
    return isMap(variables) ? toJson(filterValues(variables, (_, key) => !injected.includes(key))) : text;
  }

  async #mappings(rulebook: number, streams: readonly Fields[]): Promise<Fields[]> {
    const [source] = await this.rows.all(`rulebooks/${rulebook}/sources`);
    return Promise.all(
      streams.map(async ({ event_stream, source_name }) => ({
        source_name,
        event_stream_id: (await this.#named('event-streams', 'event stream', event_stream)).id,
        event_stream_name: event_stream,
        rulebook_hash: source?.rulebook_hash,
      })),
    );
  }

  async #named(path: string, what: string, name: unknown, within?: { project_id: number }): Promise<Item> {
    const row = await this.rows.named(path, name, within);
    if (!row) throw new NotFoundError(`The ${what} "${name}" was not found${within ? ' in the project' : ''}.`);
    return row;
  }
}
