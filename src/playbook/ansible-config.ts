import { dirname, resolve } from 'node:path';
import { readText } from '../base/files.ts';
import { type Environment, expandShellNames, isFile } from './search.ts';

export interface AnsibleConfig {
  inventory: string[];
  rolesPath: string[];
  collectionsPath: string[];
  vaultPasswordFile: string | undefined;
  /** As for `--vault-id`. Their files are relative to the working directory. */
  vaultIds: string[];
}

/** The settings of ansible.cfg, and of their variables, that say where a project's files are. */
export function readAnsibleConfig(env: Environment, cwd: string): AnsibleConfig {
  const place = (path: string, from: string): string => resolve(from, expandShellNames(path.trim(), env));
  const candidates = [env.ANSIBLE_CONFIG ?? [], 'ansible.cfg', '~/.ansible.cfg', '/etc/ansible/ansible.cfg'].flat();
  const file = candidates.map((path) => place(path, cwd)).find(isFile);
  const section = /^\[defaults\](.*?)^\[/ms.exec(`${file ? readText(file) : ''}\n[`)?.[1] ?? '';
  const variable = (name: string): string | undefined => env[`ANSIBLE_${name.toUpperCase()}`];
  const setting = (name: string): string | undefined =>
    variable(name) ?? new RegExp(`^${name}s?[ \t]*[=:][ \t]*(.*?)([ \t];.*)?$`, 'im').exec(section)?.[1];
  const paths = (name: string, separator: string, fallback = ''): string[] => {
    const from = variable(name) === undefined && file ? dirname(file) : cwd;
    return (setting(name) ?? fallback).split(separator).flatMap((path) => (path.trim() ? place(path, from) : []));
  };
  return {
    inventory: paths('inventory', ','),
    rolesPath: paths('roles_path', ':', '~/.ansible/roles:/usr/share/ansible/roles:/etc/ansible/roles'),
    collectionsPath: paths('collections_path', ':', '~/.ansible/collections:/usr/share/ansible/collections'),
    vaultPasswordFile: paths('vault_password_file', '\n')[0],
    vaultIds: (setting('vault_identity_list') ?? '').split(',').flatMap((id) => id.trim() || []),
  };
}
