import { didYouMean } from '../base/suggest.ts';
import { own } from '../base/values.ts';

/** The service that a collection is for, which also names its action group in `module_defaults`. */
export type Service = 'controller' | 'gateway' | 'eda';

const ANSIBLE = /^ansible\.(builtin|legacy)\./;

const SERVICES: Readonly<Record<string, Service>> = {
  'awx.awx': 'controller',
  'ansible.controller': 'controller',
  'ansible.tower': 'controller',
  'ansible.platform': 'gateway',
  'ansible.eda': 'eda',
};

const HUB_COLLECTIONS = ['ansible.hub', 'infra.ah_configuration', 'redhat_cop.ah_configuration'];
const HUB_SHORT_NAME = /^(ah_|collection_re|group_roles$)/;

/** The old names that are not just `tower_` before today's. */
const RENAMED: Record<string, string> = {
  tower_meta: 'controller_meta',
  tower_api: 'controller_api',
  tower_notification: 'notification_template',
  eda_activation: 'eda_rulebook_activation',
  eda_activation_info: 'eda_rulebook_activation_info',
};

function splitName(name: string): [collection: string, short: string] {
  const dot = name.lastIndexOf('.');
  return [name.slice(0, Math.max(dot, 0)), name.slice(dot + 1)];
}

/** The service of one of towerkit's names: `eda_project` is EDA's, and `project` is the controller's. */
export function serviceOf(name: string): Service {
  return name.startsWith('gateway_') ? 'gateway' : name.startsWith('eda_') ? 'eda' : 'controller';
}

/** What the collections call one of towerkit's names. For example, `eda_project` is `ansible.eda.project`. */
export function fullNames(name: string): string[] {
  const service = serviceOf(name);
  const short = service === 'controller' || name === 'gateway_api' ? name : name.slice(`${service}_`.length);
  return Object.keys(SERVICES).flatMap((collection) =>
    SERVICES[collection] === service && collection !== 'ansible.tower' ? `${collection}.${short}` : [],
  );
}

/** The name that towerkit has for a module or lookup, or undefined if it is from another collection. */
function ownName(name: string): string | undefined {
  const [collection, short] = splitName(name);
  const service = collection ? own(SERVICES, collection) : 'controller';
  if (!service) return undefined;
  const prefixed = service === 'controller' || short === 'gateway_api' ? short : `${service}_${short}`;
  return own(RENAMED, prefixed) ?? prefixed;
}

/**
 * What a module's or lookup's name means, among Ansible's own and towerkit's. As in Ansible, a short name is sought
 * first in the `collections` of its play, role or task.
 */
export function findNamed<T>(
  name: string,
  builtIn: Readonly<Record<string, T>>,
  ours: Readonly<Record<string, T>>,
  collections: readonly string[] = [],
): T | undefined {
  const find = (full: string): T | undefined => {
    const known = ownName(full);
    const found = known === undefined ? undefined : (own(ours, known) ?? own(ours, known.replace(/^tower_/, '')));
    return own(builtIn, full.replace(ANSIBLE, '')) ?? found;
  };
  return [...collections.map((collection) => `${collection}.${name}`), name].map(find).find(Boolean);
}

/** A suggestion for a name that `findNamed` does not know, in the form in which it was written. */
export function suggestName(name: string, builtIn: readonly string[], ours: readonly string[]): string {
  const [collection, short] = splitName(name);
  const service = own(SERVICES, collection);
  const among = (candidates: readonly string[]): string =>
    didYouMean(short, candidates).replace('"', collection ? `"${collection}.` : '"');
  const old = short.startsWith('tower_') ? ours.map((known) => `tower_${known}`) : [];
  if (!collection) return among([...ours, ...old, ...builtIn]);
  if (ANSIBLE.test(name)) return among(builtIn);
  if (!service)
    return didYouMean(name, [...ours.flatMap(fullNames), ...builtIn.map((known) => `ansible.builtin.${known}`)]);
  const ofService = ours.filter((known) => serviceOf(known) === service).flatMap(fullNames);
  return among([...ofService.map((full) => splitName(full)[1]), ...old]);
}

/** True for a module or lookup of the automation hub's collections. */
export function isOfHub(name: string, collections: readonly string[] = []): boolean {
  const [collection, short] = splitName(name);
  if (collection) return HUB_COLLECTIONS.includes(collection);
  return HUB_SHORT_NAME.test(short) && collections.some((listed) => HUB_COLLECTIONS.includes(listed));
}

/** True for a module of a collection that towerkit does not stand in for, such as `kubernetes.core.k8s` or the hub's. */
export function isOfOtherCollection(name: string, collections: readonly string[]): boolean {
  const [collection] = splitName(name);
  return isOfHub(name, collections) || (collection.includes('.') && !own(SERVICES, collection) && !ANSIBLE.test(name));
}

export const ACTION_GROUPS = Object.entries(SERVICES).map(([collection, service]) => `group/${collection}.${service}`);

/** The service whose modules an action group holds, such as `eda` for `group/ansible.eda.eda`. */
export function serviceOfGroup(name: string): Service | undefined {
  if (!name.startsWith('group/')) return undefined;
  const [collection, short] = splitName(name.slice('group/'.length));
  const group = short === 'tower' ? 'controller' : short;
  const services = collection ? [own(SERVICES, collection)] : Object.values(SERVICES);
  return services.find((service) => service === group);
}
