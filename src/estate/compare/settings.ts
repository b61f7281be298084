import type { Item } from '../../base/items.ts';
import type { Fields } from '../../base/values.ts';
import type { Kind } from '../../catalog/index.ts';
import type { Change } from '../../diff/index.ts';
import { type Both, type Findings, onBoth } from './findings.ts';
import type { Side } from './side.ts';
import { valueChanges } from './values.ts';

/** Each server has its own address in this setting. */
const BASE_URL = 'TOWER_URL_BASE';
const ENVIRONMENT = 'DEFAULT_EXECUTION_ENVIRONMENT';

/** All of a server's settings, and the names of those that someone has set. */
async function settingsOn({ reader }: Side, kind: Kind): Promise<{ values: Fields; set: string[] } | undefined> {
  const reading = [kind.singleton, kind.changedAt].flatMap((path) => (path ? reader.server.get_endpoint(path) : []));
  const [all, changed = all] = (await reader.permitted(kind.endpoint, Promise.all(reading))) ?? [];
  if (!all || !changed) return undefined;
  const values = { ...(all.body as Fields) };
  const environment = await reader.linked(values, ENVIRONMENT, 'execution_environments');
  if (environment) values[ENVIRONMENT] = environment.name;
  const serverMade = [BASE_URL, ...(kind.serverFields?.(values as Item) ?? [])];
  return { values, set: Object.keys(changed.body as Fields).filter((name) => !serverMade.includes(name)) };
}

/** Compares the settings that someone has set on either server. Where only one has, the other shows its default. */
async function changesOf(sides: Both<Side>, kind: Kind, findings: Findings): Promise<Change[]> {
  const [from, to] = await onBoth(sides, (side) => settingsOn(side, kind));
  if (!from || !to) return [];
  const title = `${kind.type} "all"`;
  const fields = [...new Set([...from.set, ...to.set])].sort().flatMap((name) => {
    const lacking = sides[[from, to].findIndex(({ values }) => !(name in values))];
    if (!lacking) return valueChanges({ kind, title, name }, [from.values[name], to.values[name]], findings);
    findings.warn('setting', title, `${lacking.host} has no setting ${name}, so it is not compared.`);
    return [];
  });
  return fields.length ? [{ action: 'update', type: kind.type, name: 'all', title, fields }] : [];
}

/** What differs in the settings of each service. */
export async function settingChanges(sides: Both<Side>, findings: Findings): Promise<Change[]> {
  return (await Promise.all(sides[0].estate.catalog.settings.map((kind) => changesOf(sides, kind, findings)))).flat();
}
