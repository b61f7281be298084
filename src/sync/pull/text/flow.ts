// Adds, moves and removes the members of a map or list in brackets.
import type { Member, Node } from './outline.ts';
import { type Page, pad, type Rearrangement } from './page.ts';

export function rearrangeFlow(page: Page, parent: Node, { removed, moved, arrivals }: Rearrangement): void {
  const { text, style } = page;
  const members = parent.members ?? [];
  const last = members.at(-1);
  const spread = page.isSpread(parent);
  const margin = last && spread ? page.before(last.start) : '';
  const comma = spread ? `,\n${margin}` : ', ';
  const newLine = `\n${margin || pad(page.column(parent.start) + 1)}`;
  const piecesAt = (index: number): string[] =>
    (arrivals.get(index) ?? []).map(({ key, value, moved }) => {
      if (moved) return text.slice(moved.start, moved.node.end);
      const spreadToo = spread && (!last?.node.members?.length || page.isSpread(last.node) || parent.isMap);
      const written = style.flow(value, spreadToo).replaceAll('\n', `\n${margin}`);
      return key === undefined ? written : `${style.flow(key)}: ${written}`;
    });
  const cut = (start: number, end: number, piece: string): void => {
    const comments = page.comments(start, end, moved).map((comment) => comment + newLine);
    page.splice(start, end, `${comments.length && text[start - 1] !== ' ' ? ' ' : ''}${comments.join('')}${piece}`);
  };
  // A member goes with the comma after it, except at the end, where it goes with the one before.
  const staying = members.findLastIndex((member) => !removed.has(member));
  for (const [index, member] of members.slice(0, staying + 1).entries()) {
    const pieces = piecesAt(index).map((piece) => piece + comma);
    if (removed.has(member)) cut(member.start, (members[index + 1] as Member).start, pieces.join(''));
    else if (pieces.length) page.splice(member.start, member.start, pieces.join(''));
  }
  const tail = [...members.keys(), members.length].slice(staying + 1).flatMap(piecesAt);
  const end = last?.node.end ?? parent.end - 1;
  const from = members[staying]?.node.end ?? members[0]?.start ?? end;
  const added = tail.map((piece, index) => (index || staying >= 0 ? comma : '') + piece).join('');
  const [, trailingComma] = /^[ \t]*(,?)[ \t]*#/.exec(text.slice(end, page.lineEnd(end))) ?? [];
  if (from < end) cut(from, end, added);
  else if (trailingComma === undefined || !tail.length) page.splice(end, end, added);
  else {
    // The last member keeps its comment, so the new ones begin on the next line.
    page.splice(end, end, trailingComma ? '' : ',');
    page.splice(page.lineEnd(end), page.lineEnd(end), tail.map((piece) => newLine + piece).join(',') + trailingComma);
  }
}
