import {
  type Fields,
  filterValues,
  type Item,
  isEmpty,
  isMap,
  mapValues,
  nameOf,
  type Param,
  type Payload,
  p,
  type Ref,
  type TowerModule,
  unstartedJob,
  type WaitOptions,
} from '../../src/kit.ts';
import { about, awaitJob } from './jobs.ts';

export function wait(
  byDefault: boolean,
): Param<boolean, boolean, { stored: boolean; field: false; alias: never; default: boolean }> & { default: unknown } {
  return p.boolean({ default: byDefault, field: false, help: 'Wait for the job, and fail unless it succeeds.' });
}

/** Finds what is to be launched. A stated organization is where it must be, not only where it is sought first. */
export async function resolveIn(
  module: TowerModule,
  endpoint: string,
  ref: Ref,
  organization: Ref | null | undefined,
): Promise<Item> {
  const id = organization && (await module.resolve_name_to_id('organizations', organization));
  return module.resolve(endpoint, ref, id ? { within: { organization: id } } : {});
}

/** An empty value is no answer: `limit: ""` from an unset variable must not widen a job to every host. */
export function answersOf({ fields, associations }: Payload): Fields {
  return filterValues({ ...fields, ...associations }, (value) => !isEmpty(value));
}

const VARIABLES = /^(extra_vars|extra_data|credential_passwords)$/;

/** The answers with each object in them replaced by its id or its name. */
function linked(answers: Fields, by: (item: Item) => unknown): Fields {
  const link = (value: unknown): unknown => (isMap(value) ? by(value as Item) : value);
  return mapValues(answers, (value, field) => {
    if (field === 'jobs') return (value as Fields[]).map((job) => linked(job, by));
    if (VARIABLES.test(field)) return value;
    return Array.isArray(value) ? value.map(link) : link(value);
  });
}

export interface Launch {
  path: string;
  /** The kind of job that it starts. */
  type: string;
  name: unknown;
  answers?: Fields;
  /** Gives the result's `job_info`. */
  info?: ((launched: Item) => Fields) | undefined;
}

/** Starts a job, and waits for it if that is asked for or its output is followed. Gives it as last seen. */
export async function launch(
  module: TowerModule,
  { path, type, name, answers = {}, info }: Launch,
  options: WaitOptions & { wait: boolean },
): Promise<Item> {
  const change = { type, name: String(name), fields: module.compare_fields('', {}, linked(answers, nameOf)) };
  const ids = linked(answers, ({ id }) => id);
  const { body: launched } = await module.post_endpoint(path, ids, { change, expected: unstartedJob(`${type}s`) });
  about(module, launched);
  if (info) module.set_result({ job_info: info(launched) });
  const ignored = Object.keys(launched.ignored_fields ?? {});
  if (ignored.length) module.warn(`The server launched "${name}" without ${ignored.join(', ')}, which it cannot use.`);
  return options.wait || module.follows_output() ? awaitJob(module, launched, options) : launched;
}
