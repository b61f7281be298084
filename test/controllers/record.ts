import { modules } from '../../modules/index.ts';
import { filterValues, isEmpty, mapValues } from '../../src/base/values.ts';
import { type Api, pathsOn } from './paths.ts';
import type { Recording } from './replay.ts';

const ENDPOINTS = Object.values(modules)
  .flatMap(({ resource }) => resource?.endpoint ?? [])
  .filter((endpoint) => !endpoint.includes(':'));

const beyond = (one = {}, other = {}) => Object.keys(one).filter((key) => !(key in other));
const filled = <T extends object>(map: T) => filterValues(map as never, (value) => !isEmpty(value)) as T;
const valuesOf = (field) => (field?.choices ?? []).map(([value]) => value);

/** The fields and the choices that only `ours` has, without their labels and help texts. */
function newIn(ours = {}, theirs = {}) {
  const brief = (field, name: string) => {
    const choices = valuesOf(field).filter((value) => !valuesOf(theirs[name]).includes(value));
    if (name in theirs && !choices.length) return undefined;
    const { type, write_only } = field;
    return { type, default: field.default, write_only, choices: field.choices && choices.map((one) => [one, '']) };
  };
  return filled(mapValues(ours, brief));
}

/** Each name, cut after the first word at which no name that the server has begins the same way. */
function shortestStarts(names: string[], present: string[]): string[] {
  const startOf = (name: string) =>
    [...name.matchAll(/_/g)]
      .map(({ index }) => name.slice(0, index + 1))
      .find((start) => !present.some((one) => one.startsWith(start))) ?? name;
  return [...new Set(names.map(startOf))];
}

/** How a controller differs from AWX 24.6.1. Both need an object of every kind, with no field of their own set. */
export async function record(awx: Api, other: Api): Promise<Omit<Recording, 'server'>> {
  const both = <T>(read: (api: Api) => Promise<T>) => Promise.all([awx, other].map(read));
  const [paths, otherPaths] = await both(pathsOn);
  const [settings, otherSettings] = await both((api) => api('settings/all/'));
  const missing = paths.filter((path) => !otherPaths.includes(path));
  const [missingFields, actions, blanks] = [{}, {}, {}];
  for (const endpoint of ENDPOINTS.filter((one) => !missing.includes(one))) {
    const [theirs, ours] = await both(async (api) => (await api(`${endpoint}/`, 'OPTIONS')).actions);
    const [usual, row] = await both(async (api) => (await api(`${endpoint}/?order_by=id&page_size=1`)).results[0]);
    missingFields[endpoint] = beyond(theirs.GET, ours.GET);
    const added = filterValues(newIn(ours.GET, theirs.GET), (_, name) => !(name in theirs.GET));
    actions[endpoint] = filled({ GET: added, POST: newIn(ours.POST, theirs.POST) });
    blanks[endpoint] = filterValues(row ?? {}, (_, name) => !(name in theirs.GET) && !(name in (usual ?? {})));
  }
  const missingSettings = shortestStarts(beyond(settings, otherSettings), Object.keys(otherSettings));
  return { missing, missingSettings, ...mapValues({ missingFields, actions, blanks }, filled) } as never;
}
