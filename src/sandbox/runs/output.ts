import { randomUUID } from 'node:crypto';
import { stripVTControlCharacters } from 'node:util';
import type { Fields } from '../../base/values.ts';
import { toInteger } from '../engine/decode.ts';
import { notSimulated, ok, typed } from '../engine/replies.ts';
import type { Call, Reply, Row, Store } from '../engine/schema.ts';
import { insert } from '../engine/writes.ts';

/** Adds an event to a job. Its lines are joined as a terminal would, without a final break. */
export function emit(store: Store, job: Row, event: string, lines: readonly string[] = [], more: Fields = {}): void {
  const { type } = store.model(job.table);
  const start_line = Number(job.line_count ?? 0);
  const end_line = start_line + lines.length;
  const counter = Number(job.event_count ?? 0) + 1;
  store.update(job, { line_count: end_line, event_count: counter });
  const position = { counter, start_line, end_line, uuid: randomUUID() };
  insert(store, `${type}_events`, { [type]: job.id, event, stdout: lines.join('\r\n'), ...position, ...more });
}

export function stdout({ store, query }: Call, job: Row): Reply {
  const { type } = store.model(job.table);
  const events = store.where(`${type}_events`, { [type]: job.id }).filter((event) => event.stdout);
  const lines = events.flatMap((event) => String(event.stdout).split('\r\n')).map((line) => `${line}\n`);
  const format = query.get('format') ?? 'json';
  if (format.startsWith('txt')) return typed(200, 'text/plain', stripVTControlCharacters(lines.join('')));
  if (format.startsWith('ansi')) return typed(200, 'text/plain', lines.join(''));
  if (format !== 'json') notSimulated(`output in the format ${format}`);
  const start = toInteger(query.get('start_line')) ?? 0;
  const end = Math.min(toInteger(query.get('end_line')) ?? Infinity, lines.length);
  return ok({ range: { start, end, absolute_end: lines.length }, content: lines.slice(start, end).join('') });
}
