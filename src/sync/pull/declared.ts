// Looks at the objects and settings that the files declare.
import { InputError, NoServiceError, type TowerError } from '../../base/errors.ts';
import type { Item } from '../../base/items.ts';
import { append } from '../../base/lists.ts';
import { isEmpty } from '../../base/values.ts';
import { holderOf, type Kind } from '../../catalog/index.ts';
import { kindOf, type Task } from '../../core/index.ts';
import { homeOf } from '../../estate/dump/homes.ts';
import { idOf } from '../claims.ts';
import { type ConfigEntry, problemAt, titleOf } from '../entry.ts';
import { nameIn } from '../names.ts';
import type { Findings } from './findings.ts';
import { locatingOptions, type Verdict } from './judge.ts';
import { type Proposal, proposalFor } from './proposal.ts';
import { optionFor } from './spelling.ts';
import { type StoredItem, storedObject, storedSettings } from './stored-item.ts';
import { updatesOf } from './updates.ts';

interface Judged extends Verdict {
  entry: ConfigEntry;
}

export function noteMistake({ problems }: Findings, entry: ConfigEntry, error: TowerError): void {
  const all = error.missing ?? (error instanceof InputError ? error.problems : [{ message: error.message }]);
  append(
    problems,
    all.map((problem) => problemAt(entry, problem)),
  );
}

/** Plans one entry by itself. If that would change the object or fails, the object as it is now is sought apart. */
async function judged(findings: Findings, entry: ConfigEntry): Promise<Judged> {
  const { judge } = findings.server;
  const verdict = await judge.ofOptions(entry, entry.args);
  if (verdict.error instanceof NoServiceError) {
    const { message: msg } = verdict.error;
    findings.unchecked.push({ what: 'item', item: titleOf(entry), location: entry.location, msg });
    return { entry, agrees: true };
  }
  const found = !verdict.agrees && entry.module.resource ? await judge.find(entry) : verdict;
  const mistake = verdict.error?.missing ? verdict.error : entry.module.resource && found.error;
  if (mistake) noteMistake(findings, entry, mistake);
  const task = verdict.task ?? found.task;
  return { entry, agrees: verdict.agrees, self: found.self, ...(task && { task }) };
}

function noteSecrets({ unchecked }: Findings, entry: ConfigEntry, task: Task | undefined): void {
  for (const { keys, declared } of task?.keptSecrets.values() ?? []) {
    const msg = `${keys.join('.')} is a secret, and was not compared.`;
    if (declared) unchecked.push({ what: 'secret', item: titleOf(entry), location: entry.location, msg });
  }
}

async function proposeUpdates(
  findings: Findings,
  entry: ConfigEntry,
  change: Proposal['change'],
  stored: StoredItem,
): Promise<void> {
  for (const copy of [entry, ...(entry.repeats ?? [])]) {
    const edits = await updatesOf(findings.server, copy, stored);
    if (typeof edits === 'string') findings.left.push({ item: titleOf(entry), location: copy.location, msg: edits });
    else findings.proposals.push(proposalFor(copy, change, edits));
  }
}

/** Under --organization, an item without an object is the organization's if its holder is. */
async function isInScope({ server }: Findings, { module, args }: ConfigEntry): Promise<boolean> {
  if (!server.organization) return true;
  const holders = ['organization', 'team', ...(module.resource?.identity.slice(1).slice(-1) ?? [])].filter(
    (option) => module.params[option]?.endpoint && args[option] !== undefined,
  );
  const covered = holders.map((option) => server.coversReference(module.params[option]?.endpoint, args[option]));
  return holders.length > 0 && (await Promise.all(covered)).every(Boolean);
}

/** The title of an object that the server lacks, with the parents that its item names: `host "web1" in Servers`. */
function titleOfMissing(entry: ConfigEntry, kind: Kind): string {
  const options = new Set([holderOf(kind)?.field, 'organization']);
  const parents = [...options].flatMap((option) => (option && nameIn(entry.args[option])) || []);
  return [titleOf(entry), ...parents].join(' in ');
}

async function proposeRemoval(findings: Findings, entry: ConfigEntry): Promise<void> {
  const { server } = findings;
  const { module, item = {}, args, location } = entry;
  const [kind, [naming = 'name'] = []] = [kindOf(module), module.resource?.identity];
  if (!kind || !(await isInScope(findings, entry))) return;
  const name = nameIn(args[naming]) ?? '';
  // An item that names no organization was sought only in that of the pull, and may be about another's object.
  const assumed = server.organization && args.organization !== undefined && isEmpty(item.organization);
  const namesakes = assumed ? await server.estate.anywhere(kind.endpoint, { [kind.nameField]: name }) : [];
  const doubt = namesakes.length ? 'it names no organization, and another has one of this name' : undefined;
  const title = titleOfMissing(entry, kind);
  if (!findings.lacks({ item: title, location }, doubt)) return;
  const options = [naming, ...locatingOptions(module)];
  for (const copy of [entry, ...(entry.repeats ?? [])]) {
    const keys = Object.keys(copy.item ?? {}).filter((key) => options.includes(optionFor(key, copy)));
    const change = { action: 'delete', type: kind.type, name, title } as const;
    findings.proposals.push(
      proposalFor(copy, change, [{ action: 'remove', path: copy.path, naming: keys, fields: [] }]),
    );
  }
}

/** Finds the object of each entry, and what it refers to. */
export async function judgeDeclared(
  findings: Findings,
  onProgress?: (done: number, total: number) => void,
): Promise<Judged[]> {
  const { config, claims, objects, server } = findings;
  // Settings are in no organization, and its admin may not even read them.
  const entries = config.entries.filter(
    ({ module, kind }) => module.resource || (server.estate.catalog.settingsOf(kind) && !server.organization),
  );
  let done = 0;
  const all = await Promise.all(
    entries.map((entry) => judged(findings, entry).finally(() => onProgress?.(++done, entries.length))),
  );
  for (const { entry, self, task } of all) {
    if (self && entry.module.resource) objects.set(entry, self);
    // An object that is to be absent and exists is about to be declared as present.
    const claimant =
      self && entry.args.state === 'absent' ? { ...entry, args: { ...entry.args, state: 'present' } } : entry;
    if (task) claims.add(claimant, { view: task.view, subjects: { SELF: self } });
  }
  append(findings.problems, claims.problems);
  return all;
}

/**
 * Proposes the edits of the entries that differ. Under --organization, those are the entries of its objects, and of
 * the `shared` objects that they refer to, such as a credential type.
 */
export async function pullDeclared(findings: Findings, all: readonly Judged[], shared: Set<string>): Promise<void> {
  const { server } = findings;
  const { estate, organization } = server;
  const covered = await Promise.all(all.map(({ self }) => server.covers(self)));
  for (const [index, { task }] of organization ? all.entries() : [])
    for (const row of covered[index] ? (task?.view.referenced ?? []) : []) shared.add(idOf(row));
  const isShared = async (row: Item): Promise<boolean> => shared.has(idOf(row)) && !(await homeOf(estate.object(row)));

  const work = all.map(async ({ entry, agrees, self, task }, index): Promise<void> => {
    if (!self && entry.module.resource) return agrees ? undefined : proposeRemoval(findings, entry);
    if (!covered[index] && !(self && (await isShared(self)))) return;
    if (agrees && !task?.keptSecrets.size) return;
    const object = self && entry.module.resource && estate.object(self);
    const settings = { action: 'update', type: entry.kind, name: 'all', title: entry.kind } as const;
    const change = object ? await server.headingOf('update', object) : settings;
    entry.title = change.title;
    noteSecrets(findings, entry, task);
    if (agrees) return;
    const stored = object ? storedObject(server, entry.module, object) : storedSettings(server, entry);
    return proposeUpdates(findings, entry, change, await stored);
  });
  await Promise.all(work);
}
