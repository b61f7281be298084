import { readdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { InputError } from '../../base/errors.ts';
import { didYouMean } from '../../base/suggest.ts';
import type { Action } from '../actions/action.ts';
import { configRole } from '../config-roles/index.ts';
import type { Scope } from '../model.ts';
import { expandHome, isFolder } from '../search.ts';
import type { Loader } from './loader.ts';

/** A role's folder, or the action that stands for it. */
export function findRole({ config, options }: Loader, name: string, scope: Scope): string | Action {
  const { directory } = scope.play;
  const { env, cwd } = options.runner.options;
  const beside = scope.roles.flatMap(({ path }) => (path ? dirname(path) : []));
  const folders = [join(directory, 'roles'), ...config.rolesPath, ...beside];
  const path = expandHome(name, env);
  const plain = [...folders, directory, cwd].map((folder) => resolve(folder, path)).find(isFolder);
  const names = [name, ...scope.collections.map((collection) => `${collection}.${name}`)];
  const inCollections = names.flatMap((full) => {
    const [, space, collection = '', role = ''] = /^(\w+)\.(\w+)\.(\w+)$/.exec(full) ?? [];
    const roots = space ? [join(directory, 'collections'), ...config.collectionsPath] : [];
    return roots.map((root) => join(root, 'ansible_collections', space ?? '', collection, 'roles', role));
  });
  // towerkit carries out the configuration roles itself. Such a role runs as one task that has no options.
  const builtIn = names.flatMap((full) => configRole(options.runner.catalog, full) ?? []);
  // A folder of that name beside the playbook is often something else, such as the variables for the role.
  const isRole = plain && ['tasks', 'meta', 'defaults', 'vars', 'handlers'].some((part) => isFolder(join(plain, part)));
  const found = (isRole ? plain : undefined) ?? builtIn[0] ?? inCollections.find(isFolder) ?? plain;
  if (found) return found;
  const hint = didYouMean(
    name,
    folders.filter(isFolder).flatMap((folder) => readdirSync(folder)),
  );
  throw new InputError(`the role "${name}" was not found in ${[...new Set(folders)].join(', ')}.${hint}`);
}
