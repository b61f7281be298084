import { structuredPatch } from 'diff';
import { isPending, wordsOf } from '../base/items.ts';
import { printable } from '../base/terminal.ts';
import { toJson } from '../base/values.ts';
import type { Change, FieldChange } from './operation.ts';

/** Colours a line by what it does. The default leaves it plain. */
export type Paint = (sign: '+' | '-' | '~' | '>', line: string) => string;

const SIGNS = { create: '+', update: '~', associate: '~', disassociate: '~', delete: '-', run: '>' } as const;

const isLong = (value: unknown): value is string => typeof value === 'string' && value.trimEnd().includes('\n');

function fieldLines({ path, before, after, note }: FieldChange): [sign: '+' | '-' | '~', text: string][] {
  const remark = note ? `  (${note})` : '';
  if (before === undefined) return [['+', `+ ${path}: ${toJson(after)}${remark}`]];
  if (after === undefined) return [['-', `- ${path}: ${toJson(before)}${remark}`]];
  const patch =
    isLong(before) && isLong(after)
      ? structuredPatch('', '', `${before}\n`, `${after}\n`, '', '', { context: 0, maxEditLength: 500 })
      : undefined;
  if (!patch) return [['~', `~ ${path}: ${toJson(before)} -> ${toJson(after)}${remark}`]];
  const lines = patch.hunks.flatMap((hunk) => hunk.lines);
  return [
    ['~', `~ ${path}:`],
    ...lines.map((line): ['+' | '-', string] => [line.startsWith('+') ? '+' : '-', `    ${line}`]),
  ];
}

/** What a change is about: `team "Ops" in Default`. */
export function titleOfChange({ title, type, name, parent }: Change): string {
  return title ?? `${type} ${toJson(name)}${parent === undefined ? '' : ` in ${parent}`}`;
}

/** What a deletion does to other objects. Where there are many of one type, they are only counted. */
function impactLines({ along = [], broken = [], note }: Change): [sign: '-' | '~', text: string][] {
  const deleted = along.flatMap(({ type, count, titles }) => {
    const verb = type === 'grant' ? 'ends' : 'also deletes';
    const plural = `${count} ${wordsOf(type).replace(/y$/, 'ie')}s`;
    return (count > titles.length ? [plural] : titles).map((text): ['-', string] => ['-', `- ${verb} ${text}`]);
  });
  const left = broken.map(({ title, lacks }): ['~', string] => {
    const part =
      lacks === 'unified_job_template' ? 'anything to run' : `${lacks.endsWith('s') ? 'one of ' : ''}its ${lacks}`;
    return ['~', `! leaves ${title} without ${part}`];
  });
  return [...deleted, ...left, ...(note ? [['~', `! ${note}`] as ['~', string]] : [])];
}

/** Changes as lines for a terminal, with those to one object under one heading. */
export function renderChanges(changes: readonly Change[], paint: Paint = (_, line) => line): string[] {
  const objects = new Map<unknown, Change>();
  for (const change of changes) {
    const alone = change.id === undefined || change.action === 'run' || change.action === 'delete';
    const key = alone ? change : `${change.type}/${change.id}`;
    const first = objects.get(key) ?? { ...change, fields: [] };
    for (const field of change.fields) first.fields.push(field);
    objects.set(key, first);
  }
  const safe = (text: string): string => printable(text).replaceAll('\n', '\\n');
  return [...objects.values()].flatMap((change) => [
    paint(SIGNS[change.action], safe(`${SIGNS[change.action]} ${titleOfChange(change)}`)),
    ...(change.action === 'create' && isPending(change.id) ? [paint('+', '    + id: (known after apply)')] : []),
    ...[...change.fields.flatMap(fieldLines), ...impactLines(change)].map(([sign, text]) =>
      paint(sign, `    ${safe(text)}`),
    ),
  ]);
}
