// Which objects are compared.
import { groupBy } from '../../base/lists.ts';
import { toJson } from '../../base/values.ts';
import { assignmentKinds, DEFINITIONS, holderOf, isBuiltIn } from '../../catalog/index.ts';
import { touchedInBuiltIn } from '../dump/left-out.ts';
import type { EstateObject } from '../index.ts';
import type { Entity } from './entity.ts';
import { type Both, type Findings, onBoth } from './findings.ts';
import type { Grant } from './grants.ts';
import type { Side } from './side.ts';

/**
 * The objects that may be outside the other server's estate although that server has them. A user, for example, is in
 * an organization's estate only on a server where the user has a role in it.
 */
async function borderline(side: Side, grants: readonly Grant[]): Promise<EstateObject[]> {
  const own = (await side.entities()).filter(({ contents }) => contents);
  const needed = [
    ...own.flatMap((entity) => [entity, ...entity.parents]),
    ...grants.flatMap(({ grantee, definition, mirror }) => (definition && !mirror ? [grantee, definition] : grantee)),
  ];
  return [...new Set(needed)]
    .map(({ object }) => object)
    .filter(({ kind, row }) => !holderOf(kind) && kind.endpoint !== 'organizations' && !row.hidden);
}

/**
 * The schedules of management jobs that someone has added, changed or deleted. The others are left out, because each
 * starts at the moment at which its server was installed.
 */
async function editedSchedules(sides: Both<Side>): Promise<EstateObject[]> {
  const found = await onBoth(sides, async ({ estate, reader }) => {
    const kind = estate.catalog.kind('schedules');
    const touched = new Set((await touchedInBuiltIn(reader, kind)).map(({ id }) => id));
    const jobs = await estate.anywhere('system_job_templates');
    const schedules = (await Promise.all(jobs.map((job) => estate.heldBy(job, kind)))).flat();
    return Promise.all(
      schedules.map(async (object) => ({
        object,
        key: toJson(await object.key()),
        edited: touched.has(object.row.id),
      })),
    );
  });
  const byKey = [...groupBy(found.flat(), ({ key }) => key).values()];
  return byKey.flatMap((both) => both.filter(({ edited }) => edited || both.length === 1)).map(({ object }) => object);
}

/** Reads the objects of an estate and, if that is the whole server, the built-in ones that people configure. */
export async function readEstate(side: Side): Promise<void> {
  const { estate, kinds } = side;
  const lists = [...kinds.keys()].map((kind) =>
    kind.configurableBuiltIn && !estate.organizations ? estate.anywhere(kind.endpoint) : estate.objects(kind),
  );
  await Promise.all((await Promise.all(lists)).flat().map((object) => side.read(object)));
}

/** Reads on both servers what either estate needs beyond its own objects, so that none seems to be on one alone. */
export async function readNeeded(sides: Both<Side>, grants: Both<Grant[]>): Promise<void> {
  const needed = sides[0].estate.organizations
    ? (await Promise.all([borderline(sides[0], grants[0]), borderline(sides[1], grants[1])])).flat()
    : await editedSchedules(sides);
  const keys = new Set(await Promise.all(needed.map(async (object) => toJson(await object.key()))));
  await onBoth(sides, async (side) => {
    const namesakes = needed.map(({ kind, name }) => side.estate.anywhere(kind.endpoint, { [kind.nameField]: name }));
    const reading = (await Promise.all(namesakes)).flat().map(async (object) => {
      if (!isBuiltIn(object.kind, object.row) && keys.has(toJson(await object.key()))) await side.read(object);
    });
    await Promise.all(reading);
  });
}

/** Says which lists one server lacks or keeps from its login, and gives their paths. */
export function unreadLists(sides: Both<Side>, findings: Findings): Set<string> {
  const { catalog } = sides[0].estate;
  const kinds = [...sides[0].kinds.keys(), ...assignmentKinds(catalog), ...catalog.settings];
  const unread = new Set<string>();
  // The lists of the gateway, or of EDA, usually lack together. One warning names them all.
  const groups = new Map<string, { cause: string; paths: string[] }>();
  for (const path of kinds.map(({ endpoint }) => endpoint).sort()) {
    const gaps = sides.map(({ reader }) => reader.gaps.get(path));
    if (gaps.some(Boolean)) unread.add(path);
    // Two servers that lack a list have the same objects in it.
    if (gaps.every((gap) => gap === 'missing')) continue;
    for (const [index, { host }] of sides.entries()) {
      const cause = gaps[index] === 'missing' ? `${host} has no list of` : `The login for ${host} may not read`;
      const key = `${cause} ${path.split(':')[0]}`;
      if (gaps[index]) groups.set(key, { cause, paths: [...new Set(groups.get(key)?.paths).add(path)] });
    }
  }
  for (const { cause, paths } of groups.values()) {
    const lost = paths.includes(DEFINITIONS) ? 'they and their assignments are' : 'they are';
    const about = (lists: string): string => `${cause} ${lists}, so ${lost} not compared.`;
    for (const path of paths) findings.skip('list', path, about(path));
    findings.warnings.add(about(paths.join(', ')));
  }
  return unread;
}

/**
 * The hosts and groups that people made on one server, and that a source has imported on the other. A sync takes over
 * a host that is there already, so this happens to two equal servers once one of them has synced.
 */
export async function importedOnOther(entities: readonly Entity[], other: Side, findings: Findings): Promise<Entity[]> {
  const found = entities.map(async (entity) => {
    const { kind, name } = entity.object;
    const inventory = entity.parents.at(-1)?.partner?.object.row;
    if (!kind.importable || entity.partner || !inventory?.has_inventory_sources) return [];
    if (!(await other.reader.where(kind.endpoint, { name }, { inventory: inventory.id })).length) return [];
    findings.skip('imported object', entity.title, `An inventory source has imported it on ${other.host}.`);
    return [entity];
  });
  return (await Promise.all(found)).flat();
}

/** Says so if inventory sources fill this object on either server. */
export function skipImports(pair: Both<Entity | undefined>, findings: Findings): void {
  const filled = pair.find((one) => {
    const { kind, row } = one?.object ?? {};
    return one?.contents && kind?.endpoint === 'inventories' && row?.has_inventory_sources && !row.kind;
  });
  if (filled) findings.skip('inventory import', filled.title, 'What its sources import is not compared.');
}
