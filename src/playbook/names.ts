import { didYouMean } from '../base/suggest.ts';
import { own } from '../base/values.ts';

const ANSIBLE = /^ansible\.(builtin|legacy)\./;
const COLLECTION = /^(awx\.awx|ansible\.(controller|tower))\./;
/** The old names that are not just `tower_` before today's. */
const RENAMED: Record<string, string> = {
  tower_meta: 'controller_meta',
  tower_api: 'controller_api',
  tower_notification: 'notification_template',
};

/** What a module's or lookup's name means, among Ansible's own and the collection's. */
export function findNamed<T>(
  name: string,
  builtIn: Readonly<Record<string, T>>,
  collection: Readonly<Record<string, T>>,
): T | undefined {
  const short = name.replace(COLLECTION, '');
  return (
    own(builtIn, name.replace(ANSIBLE, '')) ??
    own(collection, short) ??
    own(collection, own(RENAMED, short) ?? short.replace(/^tower_/, ''))
  );
}

/** A suggestion for a name that `findNamed` does not know, in the form in which it was written. */
export function suggestName(name: string, builtIn: readonly string[], collection: readonly string[]): string {
  const [, prefix = '', short = ''] = /^(.*\.)?(.*)$/s.exec(name) ?? [];
  const old = short.startsWith('tower_') ? collection.map((known) => `tower_${known}`) : [];
  const among = ANSIBLE.test(name) ? builtIn : [...collection, ...old, ...(prefix ? [] : builtIn)];
  if (!prefix || ANSIBLE.test(name) || COLLECTION.test(name))
    return didYouMean(short, among).replace('"', `"${prefix}`);
  const qualified = ['awx.awx', 'ansible.controller'].flatMap((head) => collection.map((known) => `${head}.${known}`));
  return didYouMean(name, [...qualified, ...builtIn.map((known) => `ansible.builtin.${known}`)]);
}

export function isControllerGroup(name: string): boolean {
  return /^group\/(controller|tower)$/.test(name.replace(/(?<=^group\/).*/, (rest) => rest.replace(COLLECTION, '')));
}
