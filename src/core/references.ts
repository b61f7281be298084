import { resolve } from 'node:path';
import { InputError, messageOf, TaskError, TowerError } from '../base/errors.ts';
import { readText } from '../base/files.ts';
import { isPending, KNOWN_LATER } from '../base/items.ts';
import { type Path, valueAt } from '../base/paths.ts';
import { Reference } from '../base/references.ts';
import { didYouMean } from '../base/suggest.ts';
import { leavesOf, mapLeaves, own, toJson } from '../base/values.ts';
import { toMap, toText } from '../params/index.ts';
import { Cache, onlyOne, search, View } from '../read/index.ts';

/** Fetches the value of `reference(name, ...args)` or `!name args`. What it gives is treated as a secret. */
export type Resolver = (...args: never[]) => unknown;

export interface Sources {
  env: Readonly<Record<string, string | undefined>>;
  cwd: string;
  resolvers: Readonly<Record<string, Resolver>>;
  /** The values that the run has fetched so far from files and from the user's resolvers. */
  fetched: Map<string, Promise<unknown>>;
  /** The answers to the run's lookups so far. Each server and login has its own, and they go out of date sooner. */
  lookedUp(view: View): Map<string, Promise<unknown>>;
  /** The server that a `lookup` asks. It connects only when this is called. */
  view(): Promise<View>;
}

export interface Watcher {
  /** Is told each value that came from outside the server, and so may be a secret. */
  resolved?(reference: Reference, value: unknown): void;
  /** May give a stand-in for a reference that failed. */
  failed?(error: TowerError): unknown;
  /** May give a stand-in for an `!env` without a fallback whose variable is empty. */
  empty?(variable: unknown): unknown;
}

const MAX_CHAIN = 50;

async function lookUp(view: View, [endpoint, filter = {}, path = 'id']: readonly unknown[]): Promise<unknown> {
  const sought = `The lookup of ${toJson(filter)} in ${endpoint}`;
  const { catalog, client, planned } = view;
  // A real run asks only once, so the answer must come from the server and not from an earlier read.
  const asking = planned ? view : new View(catalog, client, new Cache(catalog, client, { batch: false, maxAge: 0 }));
  const item = onlyOne(catalog, await search(asking, toText(endpoint), toMap(filter)), sought);
  if (!item) throw new TaskError(`${sought} matches nothing.`);
  view.referenced.add(item);
  try {
    return valueAt(item, [path].flat() as Path, sought);
  } catch (error) {
    if (isPending(item.id)) return KNOWN_LATER;
    throw error;
  }
}

async function fetchValue({ resolver, args, directory }: Reference, sources: Sources): Promise<unknown> {
  const custom = own(sources.resolvers, resolver);
  if (custom) return custom(...(args as never[]));
  if (resolver === 'lookup') return lookUp(await sources.view(), args);
  if (resolver === 'file') return readText(resolve(directory ?? sources.cwd, toText(args[0]))).replace(/\r?\n$/, '');
  if (resolver !== 'env') {
    throw new InputError(`there is no resolver "${resolver}".${didYouMean(resolver, Object.keys(sources.resolvers))}`);
  }
  const value = own(sources.env, toText(args[0])) ?? args[1];
  if (value === undefined) throw new InputError(`the environment variable ${args[0]} is not set.`);
  return value;
}

async function resolveOne(
  reference: Reference,
  sources: Sources,
  watcher: Watcher,
  chain: readonly string[],
): Promise<unknown> {
  const ready = reference.withArgs(
    (await resolveAll(reference.args, sources, { resolved: watcher.resolved }, chain)) as unknown[],
  );
  const key = toJson([ready.resolver, ready.args, ready.directory]);
  if (chain.includes(key) || chain.length > MAX_CHAIN) throw new InputError(`${reference} depends on itself.`);
  // A check run's lookup may find what is only planned, and the environment may differ from task to task.
  const view = ready.resolver === 'lookup' ? await sources.view() : undefined;
  const fresh = ready.resolver === 'env' || view?.planned;
  const known = view ? sources.lookedUp(view) : sources.fetched;
  const fetching = known.get(key) ?? fetchValue(ready, sources);
  if (!fresh) known.set(key, fetching);
  const fetched = await fetching.catch((error: unknown) => {
    known.delete(key);
    throw error instanceof TowerError ? error : new TaskError(`${reference} failed: ${messageOf(error)}`);
  });
  if (fetched === undefined) throw new TaskError(`${reference} gave no value.`);
  const value = await resolveAll(fetched, sources, { resolved: watcher.resolved }, [...chain, key]);
  if (reference.resolver !== 'lookup') watcher.resolved?.(reference, value);
  return value;
}

/** `value` with every reference in it, at any depth, replaced by what it stands for. */
export async function resolveAll(
  value: unknown,
  sources: Sources,
  watcher: Watcher = {},
  chain: readonly string[] = [],
): Promise<unknown> {
  const references = leavesOf(value).filter((leaf) => leaf instanceof Reference);
  if (!references.length) return value;
  const values = new Map<unknown, unknown>();
  const mistakes: InputError[] = [];
  const gather = (error: TowerError): void => {
    if (!(error instanceof InputError)) throw error;
    mistakes.push(error);
  };
  for (const reference of references) {
    const found = await resolveOne(reference, sources, watcher, chain).catch(watcher.failed ?? gather);
    const blank = found === '' && reference.resolver === 'env' && reference.args.length === 1;
    values.set(reference, blank && watcher.empty ? watcher.empty(reference.args[0]) : found);
  }
  if (mistakes.length) throw new InputError(mistakes.flatMap(({ problems }) => problems));
  return mapLeaves(value, (leaf) => (values.has(leaf) ? values.get(leaf) : leaf));
}

export function holdsReference(value: unknown): boolean {
  return leavesOf(value).some((leaf) => leaf instanceof Reference);
}
