// An item that grants roles stands for every combination of its roles, its holders and its objects. Each is judged alone.

import { formatPath, NotFoundError } from '../../base/errors.ts';
import { groupBy } from '../../base/lists.ts';
import type { Path } from '../../base/paths.ts';
import { type Fields, filterValues, isEmpty, own } from '../../base/values.ts';
import { grantsRoles } from '../../catalog/index.ts';
import { type Param, spellingsOf } from '../../params/index.ts';
import { idOf } from '../claims.ts';
import type { ConfigEntry } from '../entry.ts';
import { nameIn } from '../names.ts';
import { noteMistake } from './declared.ts';
import type { Findings } from './findings.ts';
import type { Verdict } from './judge.ts';
import { type FileEdit, proposalFor } from './proposal.ts';

/** One role, holder or object that an item names. */
interface Part {
  /** Where it stands in the item. */
  path: Path;
  value: unknown;
  param?: Param | undefined;
}

interface Grant {
  parts: Part[];
  /** What is lost if it is taken out of the item. A grant that the server has is added again in the next round. */
  worth: number;
}

const WORTH = { stale: 0, granted: 1, kept: 1e6 };

function partsOf({ args, module }: ConfigEntry): { holders: Part[]; objects: Part[] } {
  const spellings = spellingsOf(module.params);
  const parts = Object.entries(args).flatMap(([key, value]) => {
    const option = spellings.get(key) ?? key;
    const param = own(module.params, option);
    const side = /^(user|team)(s|_ansible_id)?$/.test(option) ? 'holder' : 'object';
    if (/^(role|role_definition|lookup_organization|state)$/.test(option) || isEmpty(value)) return [];
    if (!Array.isArray(value)) return [{ side, path: [key], value, param }];
    return value.map((member, index) => ({ side, path: [key, index], value: member, param }));
  });
  return {
    holders: parts.filter(({ side }) => side === 'holder'),
    objects: parts.filter(({ side }) => side === 'object'),
  };
}

const optionOf = ({ path, value }: Part): Fields => ({ [String(path[0])]: path.length > 1 ? [value] : value });

function titleOf({ args }: ConfigEntry, holders: readonly Part[], objects: readonly Part[]): string {
  const names = (parts: readonly Part[]): string =>
    parts
      .map(({ value }) => JSON.stringify(nameIn(value) ?? value))
      .slice(0, 3)
      .join(', ') + (parts.length > 3 ? ', ...' : '');
  return `role ${nameIn(args.role ?? args.role_definition)} for ${names(holders)}${objects.length ? ` on ${names(objects)}` : ''}`;
}

/** Takes note of grants that are as the files say. `shared` gets the users and definitions of those in the pull's reach. */
async function claim(findings: Findings, entry: ConfigEntry, { task }: Verdict, shared: Set<string>): Promise<void> {
  if (!task) return;
  const [target] = [task.subjects.TARGET ?? []].flat();
  findings.claims.add(entry, task);
  if (target) findings.objects.set(entry, target);
  if (await findings.server.covers(target)) for (const row of task.view.referenced) shared.add(idOf(row));
}

const endpointOf = ({ param }: Part): string | undefined => param?.endpoint ?? param?.element?.endpoint;

async function worthOf(
  findings: Findings,
  entry: ConfigEntry,
  args: Fields,
  parts: [Part, Part?],
  shared: Set<string>,
): Promise<number> {
  const { server } = findings;
  const [holder, object] = parts;
  const verdict = await server.judge.ofOptions(entry, args);
  const { agrees, error, task } = verdict;
  // A revocation that is taken out is not added again, so it is kept wherever that can be done.
  if (agrees)
    return claim(findings, entry, verdict, shared).then(() => WORTH[args.state === 'absent' ? 'kept' : 'granted']);
  if (!error) return (await server.covers([task?.subjects.TARGET].flat()[0])) ? WORTH.stale : WORTH.kept;
  if (!(error instanceof NotFoundError)) {
    noteMistake(findings, entry, error);
    return WORTH.kept;
  }
  const elsewhere = server.organization && !(await server.judge.ofOptions(entry, args, { anywhere: true })).error;
  if (
    elsewhere ||
    (server.organization && !(object && (await server.coversReference(endpointOf(object), object.value))))
  )
    return WORTH.kept;
  const item = titleOf(entry, [holder], object ? [object] : []);
  const isHidden = await server.mayHide(endpointOf(holder), holder.value);
  const doubt = isHidden ? 'its user or team may be hidden from this login' : undefined;
  return findings.lacks({ item, location: entry.location }, doubt) ? WORTH.stale : WORTH.kept;
}

/** The parts to take out of an item so that no stale grant is left, or undefined if the whole item has to go. */
function partsToRemove(grants: readonly Grant[]): Part[] | undefined {
  const removed: Part[] = [];
  let live = grants;
  for (let stale = live.find(({ worth }) => !worth); stale; stale = live.find(({ worth }) => !worth)) {
    const lossOf = (part: Part): number =>
      live.reduce((sum, { parts, worth }) => sum + (parts.includes(part) ? worth || -1e-6 : 0), 0);
    const [cheapest] = stale.parts.toSorted((a, b) => lossOf(a) - lossOf(b)) as [Part];
    removed.push(cheapest);
    live = live.filter(({ parts }) => !parts.includes(cheapest));
  }
  return live.length ? removed : undefined;
}

/** `entries` are those of one item, which has one for each of its `roles`. */
async function pullItem(findings: Findings, entries: readonly ConfigEntry[], shared: Set<string>): Promise<void> {
  const [first] = entries as [ConfigEntry];
  const { judge } = findings.server;
  const verdicts = await Promise.all(entries.map((entry) => judge.ofOptions(entry, entry.args)));
  if (verdicts.every(({ agrees }) => agrees)) {
    for (const [index, entry] of entries.entries()) await claim(findings, entry, verdicts[index] as Verdict, shared);
    return;
  }
  const { holders, objects } = partsOf(first);
  const listed = new Set([...holders, ...objects].map(({ path }) => path[0]));
  const grants = entries.flatMap((entry, index) => {
    const role: Part = { path: ['roles', index], value: entry.args.role };
    const common = filterValues(entry.args, (_, key) => !listed.has(key));
    return holders.flatMap((holder) =>
      (objects.length ? objects : [undefined]).map(async (object): Promise<Grant> => {
        const args = { ...common, ...optionOf(holder), ...(object && optionOf(object)) };
        const worth = await worthOf(findings, entry, args, object ? [holder, object] : [holder], shared);
        return { parts: [...(object ? [object] : []), holder, role], worth };
      }),
    );
  });
  const removed = grants.length ? partsToRemove(await Promise.all(grants)) : [];
  if (removed?.length === 0) return;
  const edits = removed?.map(
    ({ path, value }): FileEdit => ({
      action: 'remove',
      path: [...first.path, ...path],
      fields: [{ path: formatPath(path.slice(0, 1)), before: value }],
    }),
  ) ?? [{ action: 'remove', path: first.path, fields: [] }];
  const title = titleOf(first, holders, objects);
  const change = { action: removed ? 'update' : 'delete', type: first.kind, name: title, title } as const;
  findings.proposals.push(proposalFor(first, change, edits));
}

/** Proposes to take the grants that the server lacks out of the files, and the revocations of those that it has. */
export async function pullGrants(findings: Findings, shared: Set<string>): Promise<void> {
  const granting = findings.config.entries.filter(({ kind }) => grantsRoles(findings.server.estate.catalog, kind));
  // The entries of one item share its path. A template may give several items at one place, which then differ.
  const items = [...groupBy(granting, ({ path }) => path).values()].flatMap((entries) => [
    ...groupBy(entries, ({ args }) => JSON.stringify({ ...args, role: undefined })).values(),
  ]);
  await Promise.all(items.map((entries) => pullItem(findings, entries, shared)));
}
