// Gives a module the options and choices that one controller has beyond those which the module declares.
import { InterruptedError, type Problem, TowerError } from '../base/errors.ts';
import { perObject } from '../base/memo.ts';
import { filterValues, mapValues, own } from '../base/values.ts';
import { CONTROLLER, type DescribedField, defineKind, isPlainField, isStandard } from '../catalog/index.ts';
import { type Param, type Params, p, spellingsOf, storedParams } from '../params/index.ts';
import { descriptionsOn, type View } from '../read/index.ts';
import type { Declaration } from './declaration.ts';

type Described = Readonly<Record<string, DescribedField>>;

/** The objects that a set of options describes: those of a module, or those in one of its options, such as nodes. */
interface Rows {
  endpoint: string;
  extensions?: Described | undefined;
}

const isChoice = (value: unknown): value is string | number =>
  (typeof value === 'string' && value !== '') || typeof value === 'number';

function paramOf({ type, choices }: DescribedField): Param {
  const options = { help: 'Only some servers have this field.' };
  if (choices) return p.choice(choices.filter((one) => one === '' || isChoice(one)) as (string | number)[], options);
  if (type === 'boolean') return p.boolean(options);
  if (type === 'integer') return p.integer(options);
  if (type === 'float') return p.number(options);
  return type === 'json' ? p.raw(options) : p.string(options);
}

function withFields(params: Params, described: Described): Params {
  const stored = storedParams(params);
  const taken = (name: string): boolean => spellingsOf(params).has(name) || stored.some(({ field }) => field === name);
  const added = filterValues(
    described,
    (_, name) => isPlainField(described, name) && !isStandard(name) && !taken(name),
  );
  const widened = stored.flatMap(({ name, field, param }) => {
    const more = own(described, field)?.choices?.filter(isChoice) ?? [];
    return param.choices && more.length ? [[name, p.choice([...new Set([...param.choices, ...more])], param)]] : [];
  });
  return { ...params, ...Object.fromEntries(widened), ...mapValues(added, paramOf) };
}

function rowsOf({ resource }: Declaration): Rows | undefined {
  if (!resource || defineKind({ endpoint: resource.endpoint }).service !== CONTROLLER) return undefined;
  return { endpoint: resource.endpoint, extensions: resource.traits?.extensions };
}

function extended<M extends Declaration>(module: M, describe: (rows: Rows) => Described): M {
  const rows = rowsOf(module);
  if (!rows) return module;
  const params = mapValues(withFields(module.params, describe(rows)), (param): Param => {
    const { element } = param;
    if (!element?.rows || !element.members) return param;
    return p.list(p.object(withFields(element.members, describe(element.rows)), element), param);
  });
  return { ...module, params };
}

const offline = perObject((module: Declaration) => extended(module, ({ extensions = {} }) => extensions));

/** A module with the extensions that it declares, for a check that has no server to ask. */
export function forAnyServer<M extends Declaration>(module: M): M {
  return offline(module) as M;
}

/** The endpoint whose description says whether this is really a mistake, if there is one. */
export function endpointToAsk(module: Declaration, { path = [], message }: Problem): string | undefined {
  const paramIn = (params: Params, key: unknown): Param | undefined =>
    own(params, spellingsOf(params).get(String(key)) ?? '');
  const inner = path.length === 3 ? paramIn(module.params, path[0])?.element : undefined;
  const rows = path.length === 1 ? rowsOf(module) : inner?.rows;
  const param = paramIn(inner?.members ?? module.params, path.at(-1));
  const open = param
    ? param.choices && param.field !== false && message.startsWith('must be one of')
    : message.startsWith('unknown option') && !isStandard(String(path.at(-1)));
  return open ? rows?.endpoint : undefined;
}

/** The fields of one server. A declared one that it lacks stays an option, and is left out with a warning later. */
function merged({ extensions = {} }: Rows, fields: Described | undefined): Described {
  return fields ? { ...filterValues(extensions, ({ choices }) => !choices), ...fields } : extensions;
}

/**
 * A module with what the server has beyond it. The server is asked only if a key or a choice that the module does not know
 * is among the `findings`. If it cannot be asked, that finding stands, since it is most likely a typo.
 */
export async function forServer<M extends Declaration>(
  module: M,
  findings: readonly Problem[],
  open: () => Promise<View>,
): Promise<M> {
  const endpoints = new Set(findings.flatMap((problem) => endpointToAsk(module, problem) ?? []));
  if (!endpoints.size) return module;
  try {
    const descriptions = descriptionsOn((await open()).client);
    const answers = new Map<string, Described | undefined>();
    for (const endpoint of endpoints) {
      const answer = await descriptions.of(endpoint);
      answers.set(endpoint, answer?.writable ?? answer?.readable);
    }
    return extended(module, (rows) => merged(rows, answers.get(rows.endpoint)));
  } catch (error) {
    if (!(error instanceof TowerError) || error instanceof InterruptedError) throw error;
    return forAnyServer(module);
  }
}
