import { formatLocation, type Location } from '../../base/errors.ts';
import type { Change } from '../../diff/index.ts';
import { renderChanges } from '../../diff/render.ts';
import { describeUnfinished, type Report, wasCutShort } from '../report.ts';
import { clipped, code, fenced, fit, folded, oneLine, type Section } from './blocks.ts';
import { mermaidOf, type WorkflowGraph } from './graph.ts';

/** GitHub refuses a comment of more than 65,536 characters. */
const MAX_LENGTH = 65_000;

/** In a comment that is too long, one huge value or object must not push out all the others. */
const [MAX_LINE, MAX_LINES] = [300, 40];

const sum = (counts: readonly number[]): number => counts.reduce((total, count) => total + count, 0);

function headOf(report: Report, applied: boolean): string {
  const { changed, changes, objects, failures, skips, unchecked, undeclared, warnings } = report;
  const words = applied ? ['created', 'updated', 'deleted', 'run'] : ['to create', 'to update', 'to delete', 'to run'];
  const counts = [objects.create, objects.update, objects.delete, ...(objects.run ? [objects.run] : [])];
  const unfinished = wasCutShort(report);
  const lists = skips.filter(({ not_applied }) => not_applied).length;
  const verb = unfinished ? 'Partly applied' : applied ? 'Applied' : 'Plan';
  const calm =
    unchecked.length + lists ? ' in what was checked' : undeclared.length ? ' to make' : ': the server is as declared';
  const title =
    changed || unfinished
      ? `${verb}: ${counts.map((count, index) => `${count} ${words[index]}`).join(', ')}`
      : `No changes${calm}`;
  const more = Object.entries({
    Failed: failures.length,
    Skipped: skips.length - lists,
    'Lists not applied': lists,
    'Deleted along with these': sum(changes.flatMap(({ along = [] }) => along.map(({ count }) => count))),
    'Left broken': new Set(changes.flatMap(({ broken = [] }) => broken.map(({ title }) => title))).size,
    Undeclared: undeclared.length,
    'Not checked': unchecked.length,
    Warnings: warnings.length,
  }).flatMap(([what, count]) => (count ? [`${what}: **${count}**.`] : []));
  return `### ${title}\n\n${more.length ? `${more.join(' ')}\n\n` : ''}`;
}

/** The lines of each object. A line's sign comes first, since that is where a forge looks for it to colour the line. */
function objectsIn(changes: readonly Change[]): string[][] {
  const objects: string[][] = [];
  for (const line of renderChanges(changes)) {
    if (!line.startsWith(' ')) objects.push([]);
    objects.at(-1)?.push(line.replace(/^( +)(\S)/, '$2$1'));
  }
  return objects;
}

function shortened(lines: readonly string[]): string[] {
  const rest = lines.length > MAX_LINES ? [`     … and ${lines.length - MAX_LINES} more lines`] : [];
  return [...lines.slice(0, MAX_LINES).map((line) => clipped(line, MAX_LINE)), ...rest];
}

/** A list of objects, or of notes, under a heading that counts them. It is folded unless it is `open`. */
function sectionOf(title: string, objects: string[][], language: string, short: boolean, open: boolean): Section {
  return {
    entries: objects.map((lines) => (short ? shortened(lines) : lines).map(oneLine).join('\n')),
    wrap(entries): string {
      const heading = `${title} (${entries.length < objects.length ? `${entries.length} of ` : ''}${objects.length})`;
      return open ? `#### ${heading}\n\n${fenced(language, entries)}` : folded(heading, fenced(language, entries));
    },
  };
}

export function changesSection(title: string, changes: readonly Change[], short: boolean, open = false): Section {
  return sectionOf(title, objectsIn(changes), 'diff', short, open);
}

export function notesSection(title: string, texts: readonly string[], short: boolean, open = false): Section {
  const notes = texts.map((text) => [`* ${text}`]);
  return sectionOf(title, notes, 'text', short, open);
}

export function about({ item, msg, location }: { item: string; msg: string; location?: Location | undefined }): string {
  return [location && formatLocation(location), !msg.includes(item) && item, msg].filter(Boolean).join(': ');
}

function sectionsOf(report: Report, graphs: readonly WorkflowGraph[], short: boolean): [Section, ...Section[]] {
  const { changes, failures, skips, unchecked, undeclared, warnings } = report;
  const deletions = changes.filter(({ action }) => action === 'delete');
  const others = changes.filter(({ action }) => action !== 'delete');
  return [
    changesSection('Deletions', deletions, short, true),
    notesSection('Failed', failures.map(describeUnfinished), short, true),
    notesSection('Skipped', skips.map(describeUnfinished), short),
    changesSection('Changes', others, short),
    {
      entries: graphs.map((graph) => folded(`Graph of ${code(clipped(graph.title, MAX_LINE))}`, mermaidOf(graph))),
      wrap: (entries) => entries.join('\n\n'),
    },
    notesSection('Undeclared, and left alone', undeclared.map(about), short),
    notesSection('Not checked', unchecked.map(about), short),
    notesSection('Warnings', warnings, short),
  ];
}

function noticeOf(missing: number): string {
  const gone = missing ? `, and ${missing} of its entries ${missing > 1 ? 'are' : 'is'} left out` : '';
  return `> **Cut to fit 65,000 characters.** Long values are shortened${gone}. The counts at the top are complete, and \`--format text\` shows everything.\n`;
}

/** A comment with this head. If it would be too long, it has the `short` sections, as far as they fit. */
export function commentOf(head: string, sections: (short: boolean) => [Section, ...Section[]]): string {
  const whole = `${(head + fit(sections(false), Infinity).text).trimEnd()}\n`;
  if (whole.length <= MAX_LENGTH) return whole;
  const room = MAX_LENGTH - head.length - noticeOf(Number.MAX_SAFE_INTEGER).length;
  const { text, missing } = fit(sections(true), room);
  return head + text + noticeOf(missing);
}

/** A report as a comment for a pull request. The secrets in the report and the graphs must be hidden already. */
export function markdownOf(report: Report, graphs: readonly WorkflowGraph[], applied = false): string {
  return commentOf(headOf(report, applied), (short) => sectionsOf(report, graphs, short));
}
