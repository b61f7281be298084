// Makes the edits that one round has proposed, as far as they can be made.

import { formatPath } from '../../base/errors.ts';
import { append, groupBy } from '../../base/lists.ts';
import { dig } from '../../base/paths.ts';
import { Reference } from '../../base/references.ts';
import { HIDDEN } from '../../base/secrets.ts';
import { leavesOf, toJson } from '../../base/values.ts';
import { locate } from '../../base/yaml.ts';
import { Secret, withVariables } from '../../estate/dump/secrets.ts';
import type { Drafts } from './drafts.ts';
import type { Findings } from './findings.ts';
import { leakOf } from './leaks.ts';
import { labelOf } from './merge.ts';
import { obstacleOf } from './obstacles.ts';
import { type FileEdit, MAY_BE_HIDDEN, type Proposal } from './proposal.ts';
import type { PulledChange, Remainder } from './report.ts';

const UNSETTLED = 'still differs after it was edited. Edit it by hand.';

const startsWith = (path: FileEdit['path'], start: FileEdit['path']): boolean =>
  start.every((step, index) => step === path[index]);

/** Tells one edit from another across rounds. A list's member is known by its label, since a move changes its index. */
function keyOf({ change, file, holder }: Proposal, { action, path, fields }: FileEdit): string {
  const labels = path.map((_, index) => labelOf(dig(holder, ...path.slice(0, index))));
  return toJson([file, change, action, fields, change.action === 'create' ? [] : labels]);
}

function remainderOf(
  { change, holder, file }: Proposal,
  { path, fields, action }: FileEdit,
  obstacle: string,
): Remainder {
  const [field] = fields;
  const stored = field?.after === HIDDEN ? 'another value' : toJson(field?.after);
  const wanted = field?.after === undefined ? 'The server has no value for it.' : `The server has ${stored}.`;
  const onServer = action === 'move' ? 'The server has it at another place.' : wanted;
  const subject = { create: 'It cannot be added: its list', delete: 'It cannot be removed: it' }[
    change.action as string
  ];
  const msg = subject
    ? `${subject} ${obstacle}`
    : `${field?.path ?? formatPath(path)} ${obstacle}${obstacle === MAY_BE_HIDDEN ? '' : ` ${onServer}`}`;
  return { item: change.title ?? change.name, location: locate(holder, ...path) ?? (file ? { file } : undefined), msg };
}

export class Editing {
  readonly changes: PulledChange[] = [];
  /** The environment variables that stand for the new secrets. */
  readonly variables: string[] = [];
  /** The edits of earlier rounds. One that comes up again had no effect. */
  readonly #made = new Set<string>();

  constructor(
    private readonly drafts: Drafts,
    private readonly prune: boolean,
  ) {}

  /** Takes the proposals out of the findings, and adds what cannot be edited to them. Gives true if it edited anything. */
  carryOut(findings: Findings): boolean {
    const { secrets } = findings.server.runner;
    const possible = findings.proposals.splice(0).map((proposal) => {
      const { edits, change, entry } = proposal;
      if (!edits.length)
        findings.left.push({
          item: change.title ?? '',
          location: entry?.location,
          msg: 'It differs in no value of its own item, so pull does not know what to edit. Run plan --exact to see the difference.',
        });
      const blocked = edits.flatMap((edit) => {
        const obstacle = this.#made.has(keyOf(proposal, edit))
          ? UNSETTLED
          : (obstacleOf(this.drafts, proposal, edit, this.prune) ?? leakOf(edit, secrets, this.drafts));
        if (obstacle) findings.left.push(remainderOf(proposal, edit, obstacle));
        return obstacle ? [edit] : [];
      });
      // Half an edit of a list could do harm: a second credential of one type, or a node that has lost its parent.
      const frozen = blocked
        .filter(({ path, action }) => typeof path.at(-1) === 'number' && action !== 'set')
        .map(({ path }) => path.slice(0, -1));
      const others = edits.filter(
        (edit) => !blocked.includes(edit) && !frozen.some((list) => startsWith(edit.path, list)),
      );
      return { ...proposal, edits: others.every(({ accompanies }) => accompanies) ? [] : others };
    });
    const made = this.#withVariables(
      possible.filter(({ edits }) => edits.length),
      findings,
    );
    for (const proposal of made) {
      const { change, edits, holder, entry, file = '' } = proposal;
      for (const edit of edits) this.#made.add(keyOf(proposal, edit));
      this.changes.push({
        ...change,
        fields: edits.flatMap(({ fields }) => fields),
        location: (entry && locate(holder, ...entry.path)) ?? { file },
      });
    }
    for (const [file = '', all] of groupBy(made, ({ file }) => file))
      this.drafts.edit(
        file,
        all.flatMap(({ edits }) => edits),
      );
    return made.length > 0;
  }

  /** Gives each new secret an environment variable that the files do not use yet. */
  #withVariables(proposals: readonly Proposal[], { config }: Findings): Proposal[] {
    const namesIn = (value: unknown): string[] =>
      leavesOf(value).flatMap((leaf) =>
        leaf instanceof Reference && leaf.resolver === 'env' ? [String(leaf.args[0])] : [],
      );
    const taken = namesIn([...new Set(config.parts.map(({ holder }) => holder))]).map((name) => new Secret([name]));
    const values = proposals.map(({ edits }) => edits.map(({ value }) => value));
    const named = withVariables({ taken, values }).values as unknown[][];
    append(this.variables, namesIn(named));
    return proposals.map((proposal, at) => ({
      ...proposal,
      edits: proposal.edits.map((edit, index) => ({ ...edit, value: named[at]?.[index] })),
    }));
  }
}
