import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { InputError, messageOf } from '../base/errors.ts';
import { readBytes } from '../base/files.ts';
import { filterValues, isMap } from '../base/values.ts';
import type { Module, Resolver } from '../core/index.ts';

export interface Plugins {
  modules: Record<string, Module>;
  resolvers: Record<string, Resolver>;
}

/** The commands of release 0.2.0. This list never grows, since a later command must not break a module of its name. */
const RESERVED = [
  'run',
  'validate',
  'plan',
  'apply',
  'dump',
  'get',
  'config',
  'dynamic_inventory',
  'completion',
  'sandbox',
];

/** A command's name as a module would have it. */
export const snake = (name: string): string => name.replaceAll('-', '_');

/** True if a plugin's module of this name is run instead of the command of this name. */
export function givesWay(command: string): boolean {
  return !RESERVED.includes(snake(command));
}

/** The commands that none of the plugins' modules has replaced. */
export function withoutReplaced<Command>(
  commands: Record<string, Command>,
  { modules }: Plugins,
): Record<string, Command> {
  const taken = Object.keys(modules).map(snake);
  return filterValues(commands, (_, name) => !(givesWay(name) && taken.includes(snake(name))));
}

async function loadPlugin(file: string): Promise<Plugins> {
  readBytes(file); // For a plain message where there is no such file.
  const exported = await import(pathToFileURL(resolve(file)).href).catch((error: unknown) => {
    throw new InputError(`cannot be loaded: ${messageOf(error)}`, { file });
  });
  const { modules = {}, resolvers = {} }: Partial<Plugins> = { ...exported.default, ...exported };
  const isModule = (module: Module | undefined): boolean => typeof module?.run === 'function' && isMap(module.params);
  const problems = [
    ...Object.keys(modules)
      .filter((name) => !isModule(modules[name]))
      .map((name) => ({ path: ['modules', name], message: 'must come from defineResource or defineModule.' })),
    ...Object.keys(resolvers)
      .filter((name) => typeof resolvers[name] !== 'function')
      .map((name) => ({ path: ['resolvers', name], message: 'must be a function.' })),
  ];
  if (problems.length) throw new InputError(problems, { file });
  if (Object.keys({ ...modules, ...resolvers }).length) return { modules, resolvers };
  throw new InputError('exports neither `modules` nor `resolvers`.', { file });
}

/** The user's own modules and resolvers. A later file wins. */
export async function loadPlugins(files: readonly string[]): Promise<Plugins> {
  const loaded = await Promise.all(files.map(loadPlugin));
  return {
    modules: Object.assign({}, ...loaded.map(({ modules }) => modules)),
    resolvers: Object.assign({}, ...loaded.map(({ resolvers }) => resolvers)),
  };
}
