import { basename, join, resolve } from 'node:path';
import type { AnsibleConfig } from '../ansible-config.ts';
import { isFile, yamlFile } from '../search.ts';

/** The configuration collections ship this playbook, which applies a folder of variable files. */
const CONFIGURE = /^(?:infra|redhat_cop)\.(aap|controller)_configuration\.configure_(?:aap|controller|awx)(?:\.yml)?$/;

/** A playbook's file. A name such as `acme.site.deploy` that is no file is sought in the installed collections. */
export function findPlaybook(name: string, directory: string, { collectionsPath }: AnsibleConfig): string {
  const plain = resolve(directory, name);
  const [space = '', collection = '', ...rest] = name.replace(/\.ya?ml$/, '').split('.');
  if (isFile(plain) || name.includes('/') || !rest.length) return plain;
  const stems = [join(directory, 'collections'), ...collectionsPath].map((root) =>
    join(root, 'ansible_collections', space, collection, 'playbooks', ...rest),
  );
  return stems.map(yamlFile).find(Boolean) ?? plain;
}

/** The plays that stand for a playbook of the configuration collections, which need not be installed. */
export function builtInPlays(file: string): unknown[] | undefined {
  const prefix = CONFIGURE.exec(basename(file))?.[1];
  if (!prefix || isFile(file)) return undefined;
  const variable = `${prefix}_configs_dir`;
  const dir = `{{ ${variable} | default(lookup('env', '${variable.toUpperCase()}') or 'configs') }}`;
  const tasks = [
    { name: 'Read the variable files', include_vars: { dir, files_matching: '\\.yml$' }, tags: 'always' },
    { import_role: { name: `infra.${prefix}_configuration.dispatch` } },
  ];
  return [{ name: 'Apply the configuration', hosts: 'localhost', gather_facts: false, tasks }];
}
