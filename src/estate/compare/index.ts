import { NotFoundError } from '../../base/errors.ts';
import { nameOf } from '../../base/items.ts';
import { dig } from '../../base/paths.ts';
import { didYouMean } from '../../base/suggest.ts';
import { toJson } from '../../base/values.ts';
import { type Runner, reporting, type Task, TowerModule } from '../../core/index.ts';
import { seesEverything } from '../../read/index.ts';
import { compareText } from '../dump/names.ts';
import { Estate } from '../index.ts';
import { compareEstates, type Differences } from './estates.ts';
import { type Both, Findings, onBoth } from './findings.ts';
import { GapReader } from './reader.ts';
import { optionsByKind, Side } from './side.ts';

export interface Comparison extends Differences {
  hosts: Both<string>;
  unchecked: Findings['unchecked'];
  warnings: string[];
}

/** `declared` is the run whose modules say what is compared. Both servers have to be read by the same. */
async function sideOf(task: Task, declared: Runner, organization: string | undefined): Promise<Side> {
  const reader = new GapReader(new TowerModule(task), declared.catalog);
  const limited = !(await reader.list('me')).some(seesEverything);
  const only = organization === undefined ? undefined : await reader.where('organizations', { name: organization });
  const estate = new Estate(reader, only);
  return new Side(task.view.client.host, estate, reader, optionsByKind(estate, declared.options.modules), limited);
}

async function requireOrganization(sides: Both<Side>, name: string): Promise<void> {
  if (sides.some(({ estate }) => estate.organizations?.length)) return;
  const names = (await onBoth(sides, ({ reader }) => reader.list('organizations'))).flat().map(nameOf);
  const unseen = sides.some(({ limited }) => limited) ? ' that its login can see' : '';
  throw new NotFoundError(
    `Neither server has an organization named ${toJson(name)}${unseen}.${didYouMean(name, names)}`,
  );
}

/** Two addresses can lead to one server, which a comparison that finds nothing must not keep quiet about. */
async function sameServerWarning(sides: Both<Side>, equal: boolean): Promise<string[]> {
  const [{ host: from }, { host: to }] = sides;
  if (from === to) return [`Both sides are the same server, ${from}.`];
  if (!equal) return [];
  const [first, second] = await onBoth(sides, async ({ reader }) =>
    dig(await reader.permitted('ping', reader.server.get_endpoint('ping')), 'body', 'install_uuid'),
  );
  const same = first === second && /[^0-]/.test(String(first ?? ''));
  return same
    ? [`${from} and ${to} have one install UUID: they are the same server, or one is a copy of the other.`]
    : [];
}

/** Compares two servers by the names of their objects, or only one organization of each. It writes nothing. */
export async function compareServers(runners: Both<Runner>, organization?: string): Promise<Comparison> {
  const tasks = await onBoth(runners, (runner) => runner.open({}));
  const findings = new Findings(runners[0].secrets);
  const work = async (): Promise<Comparison> => {
    const sides = await onBoth(tasks, (task) => sideOf(task, runners[0], organization));
    if (organization !== undefined) await requireOrganization(sides, organization);
    for (const { host } of sides.filter(({ limited }) => limited))
      findings.warn(
        'limited login',
        host,
        `The login for ${host} is neither a superuser nor a system auditor. What it cannot see looks as if that server lacked it.`,
      );
    const { changes, compared } = await compareEstates(sides, findings);
    // A name stays readable even if some variable holds it as a password.
    findings.secrets.addNames(changes.map(({ name, title }) => [name, title]));
    const warnings = [...(await sameServerWarning(sides, !changes.length)), ...findings.warnings];
    const unchecked = findings.unchecked.sort((a, b) => compareText(toJson(a), toJson(b)));
    return { hosts: [sides[0].host, sides[1].host], changes, compared, unchecked, warnings };
  };
  return reporting(tasks[0], () => reporting(tasks[1], work));
}
