// Adds, moves and removes the members of a map or list that has each of them on lines of its own.
import { isMap } from '../../../base/values.ts';
import type { Member, Node } from './outline.ts';
import { type Arrival, isFlow, type Page, pad, type Rearrangement } from './page.ts';
import { indented } from './style.ts';

/** The start of the line after a member, and after the comments below it that are indented as a part of it. */
function nextLine(page: Page, { start, node }: Member): number {
  const inner = new RegExp(`.*\\r?\\n(?: {${page.column(start) + 1},}#.*\\r?\\n)*`, 'y');
  inner.lastIndex = node.end;
  return node.end + (inner.exec(page.text)?.[0].length ?? 0);
}

const lineAbove = (page: Page, lineStart: number): number => lineStart - 1 - page.column(lineStart - 1);

/** The start of a member's line, or of the comments right above it. */
function firstLine(page: Page, { start }: Member): number {
  let at = start - page.column(start);
  // One that is indented further belongs to the member above.
  const comment = new RegExp(`^ {0,${page.column(start)}}#`);
  const isComment = (from: number): boolean =>
    comment.test(page.text.slice(from, at)) && page.comments(from, at).length > 0;
  while (at && isComment(lineAbove(page, at))) at = lineAbove(page, at);
  return at;
}

/** Where the line above this one begins, if it is empty. */
function blankBefore(page: Page, lineStart: number): number | undefined {
  const above = lineAbove(page, lineStart);
  return lineStart && !page.text.slice(above, lineStart).trim() ? above : undefined;
}

/** True for a member that ends in a text such as `|+`, of which the empty lines below are a part. */
function takesBlanks(page: Page, member: Member | undefined): boolean {
  const { type, start = 0, members = [] } = member?.node ?? {};
  if (type === 'block-scalar') return /^.\d?\+/.test(page.text.slice(start, start + 3));
  return members.length > 0 && takesBlanks(page, members.at(-1));
}

/** An arrival's whole lines. `model` is the member beside it. */
function linesOf(page: Page, { key, value, moved }: Arrival, model: Member): string {
  const { text, style } = page;
  const column = page.column(model.start);
  const lines = (piece: string): string => `${pad(column)}${piece}\n`;
  // A member that moves takes the comments above and below it along.
  if (moved && !page.before(moved.start).trim()) return text.slice(firstLine(page, moved), nextLine(page, moved));
  if (moved) return lines(text.slice(moved.start, page.lineEnd(moved.node.end)));
  // A list whose members are each in braces on one line gets another such line.
  if (key === undefined && isMap(value) && isFlow(model.node) && model.node.members?.length)
    return lines(`- ${style.flow(value)}`);
  return lines(indented(style.block(key === undefined ? [value] : { [key]: value }), column));
}

/** Takes a member's lines out. Its comments stay, each on a line of its own. */
function remove(page: Page, member: Member, members: readonly Member[], { removed, moved }: Rearrangement): void {
  const { text } = page;
  const column = page.column(member.start);
  const [lineStart, end] =
    moved.has(member) && !page.before(member.start).trim()
      ? [firstLine(page, member), nextLine(page, member)]
      : [member.start - column, text.indexOf('\n', member.node.end) + 1];
  const comments = moved.has(member) ? [] : page.comments(member.start, end);
  const kept = comments.map((comment) => `${pad(column)}${comment}\n`).join('');
  const blanksBelow = /^([ \t]*\r?\n)*/.exec(text.slice(end, end + 200))?.[0].length ?? 0;
  const previous = members.findLast((one) => one.start < member.start && !removed.has(one));
  if (page.before(member.start).trim()) page.splice(member.start, end, kept);
  else if (takesBlanks(page, previous)) page.splice(lineStart, end + blanksBelow, kept);
  else {
    // Where empty lines stand between the members, one of them goes too.
    const endsGroup = member !== members[0] && (member === members.at(-1) || blanksBelow > 0) && !kept;
    page.splice((endsGroup && blankBefore(page, lineStart)) || lineStart, end, kept);
  }
}

export function rearrangeBlock(page: Page, { members = [] }: Node, change: Rearrangement): void {
  const { removed, arrivals } = change;
  const [first, last] = [members[0], members.at(-1)] as [Member, Member];
  const gap = members.length > 1 && blankBefore(page, firstLine(page, last)) !== undefined ? '\n' : '';
  // The first member may share its line with a dash, as the first key of an item does.
  const followsDash = Boolean(page.before(first.start).trim());
  if (followsDash && (removed.has(first) || arrivals.has(0))) page.joinAt(first.start);
  for (const [index, all] of arrivals) {
    const previous = members[index - 1];
    const pieces = all.map((one) => linesOf(page, one, previous ?? first));
    const at = previous ? nextLine(page, previous) : followsDash ? first.start : firstLine(page, first);
    const margin = !previous && followsDash && !removed.has(first) ? pad(page.column(at)) : '';
    const lines = previous ? (takesBlanks(page, previous) ? '' : gap) + pieces.join(gap) : pieces.join(gap) + gap;
    page.splice(at, at, lines + margin);
  }
  for (const member of removed) remove(page, member, members, change);
}
