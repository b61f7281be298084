import type { Report } from '../report.ts';
import { code } from './blocks.ts';
import { about, changesSection, commentOf, notesSection } from './index.ts';

/** The differences between two servers as a comment for a pull request. The secrets must be hidden already. */
export function markdownOfServers(report: Report, from: string, to: string): string {
  const { changed, changes, objects, unchecked, warnings } = report;
  const title = changed
    ? `Differences: ${objects.delete} only on the first server, ${objects.create} only on the second, ${objects.update} on both`
    : `No differences${unchecked.length ? ' in what was checked' : ''}`;
  const legend = changed
    ? `\`-\` is only on ${code(from)}, \`+\` is only on ${code(to)}, and \`~\` goes from the first to the second.`
    : `Compared ${code(from)} with ${code(to)}.`;
  const more = Object.entries({ 'Not checked': unchecked.length, Warnings: warnings.length })
    .map(([what, count]) => (count ? ` ${what}: **${count}**.` : ''))
    .join('');
  const having = (action: string): Report['changes'] => changes.filter((change) => change.action === action);
  // The warnings come first, since they say how far the rest can be trusted.
  return commentOf(`### ${title}\n\n${legend}${more}\n\n`, (short) => [
    notesSection('Warnings', warnings, short, true),
    changesSection('Only on the first server', having('delete'), short),
    changesSection('Only on the second server', having('create'), short),
    changesSection('On both, and different', having('update'), short),
    notesSection('Not checked', unchecked.map(about), short),
  ]);
}
