import { own, Timestamp } from '../../base/values.ts';
import { fail } from '../errors.ts';
import { divide } from './numbers.ts';
import type { Duration } from './values.ts';

export const UNITS = ['year', 'month', 'day', 'hour', 'minute', 'second', 'microsecond'] as const;

/** What a clock and calendar show. `offset` is in minutes east of UTC, if the zone is known. */
export type Moment = Record<(typeof UNITS)[number], number> & { offset?: number | undefined };

const DAY = 86_400_000_000n;
const WRITTEN = /^(\d+)-(\d+)-(\d+)(?:[Tt \t]+(\d+):(\d+):(\d+)(?:\.(\d*))?\s*(Z|[-+][\d:]+)?)?$/;

export function twoDigits(number: number): string {
  return String(number).padStart(2, '0');
}

/** The moment as if it were in UTC. */
export function clockOf({ year, month, day, hour, minute, second }: Moment): Date {
  const date = new Date(0);
  date.setUTCFullYear(year, month - 1, day);
  date.setUTCHours(hour, minute, second);
  return date;
}

/** What a clock in UTC shows so many microseconds after 1970 began. */
export function momentAt(microseconds: bigint): Moment {
  const [seconds, rest] = divide(microseconds, 1_000_000n);
  const date = new Date(Number(seconds) * 1000);
  const year = date.getUTCFullYear();
  if (!(year >= 1 && year <= 9999)) fail('the date is out of range.');
  return {
    ...{ year, month: date.getUTCMonth() + 1, day: date.getUTCDate() },
    ...{ hour: date.getUTCHours(), minute: date.getUTCMinutes(), second: date.getUTCSeconds() },
    microsecond: Number(rest),
  };
}

/** What this machine's clock, or one in UTC, shows at a Unix time. */
export function momentSince1970(seconds: number, utc: boolean): Moment {
  const offset = utc ? 0 : -new Date(seconds * 1000).getTimezoneOffset();
  if (!Number.isFinite(seconds * 1e6 + offset)) fail('the date is out of range.');
  return { ...momentAt(BigInt(Math.round((seconds + offset * 60) * 1e6))), offset };
}

export function readOffset(text: string): number {
  const [, sign, hours = 0, minutes = 0] = /^([-+])(\d\d?):?(\d\d)?$/.exec(text) ?? [];
  return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes));
}

export function offsetText(offset: number | undefined, separator: string): string {
  if (offset === undefined) return '';
  const size = Math.abs(offset);
  return `${offset < 0 ? '-' : '+'}${twoDigits(Math.floor(size / 60))}${separator}${twoDigits(Math.floor(size % 60))}`;
}

export function momentOf({ text }: Timestamp): Moment {
  const parts = (WRITTEN.exec(text) ?? fail('the date cannot be read.')).slice(1);
  parts[6] = (parts[6] ?? '').padEnd(6, '0').slice(0, 6);
  const fields = Object.fromEntries(UNITS.map((unit, index) => [unit, Number(parts[index] ?? 0)]));
  return { ...fields, offset: parts[7] ? readOffset(parts[7]) : undefined } as Moment;
}

function microsecondsOf(moment: Moment): bigint {
  const milliseconds = clockOf(moment).getTime();
  if (!Number.isFinite(milliseconds + moment.microsecond)) fail('the date is out of range.');
  return BigInt(milliseconds) * 1000n + BigInt(moment.microsecond);
}

export function dateText({ year, month, day }: Moment): string {
  return `${String(year).padStart(4, '0')}-${twoDigits(month)}-${twoDigits(day)}`;
}

function fractionText(microseconds: number): string {
  return microseconds ? `.${String(microseconds).padStart(6, '0')}` : '';
}

export function timeText({ hour, minute, second, microsecond }: Moment): string {
  return [hour, minute, second].map(twoDigits).join(':') + fractionText(microsecond);
}

/** A template holds a time as the text that Python prints for it, so it can leave and come back as it is. */
export function timestampOf(moment: Moment, dateOnly = false): Timestamp {
  const real = momentAt(microsecondsOf(moment));
  if (UNITS.some((unit) => real[unit] !== moment[unit])) fail('there is no such date or time.');
  return new Timestamp(dateText(moment) + (dateOnly ? '' : ` ${timeText(moment)}${offsetText(moment.offset, ':')}`));
}

export function isDateOnly({ text }: Timestamp): boolean {
  return !text.includes(':');
}

export function isoText(time: Timestamp): string {
  return timestampOf(momentOf(time), isDateOnly(time)).text.replace(' ', 'T');
}

/** Microseconds since 1970, taking a time without a zone as UTC. */
export function instantOf(time: Timestamp): bigint {
  const moment = momentOf(time);
  return microsecondsOf(moment) - BigInt((moment.offset ?? 0) * 60_000_000);
}

export function shift(time: Timestamp, microseconds: bigint): Timestamp {
  const moment = momentOf(time);
  return timestampOf({ ...moment, ...momentAt(microsecondsOf(moment) + microseconds) }, isDateOnly(time));
}

export function timeAttribute(time: Timestamp, name: string): unknown {
  return name === 'offset' ? undefined : own(momentOf(time), name);
}

export function durationParts({ microseconds }: Duration): Record<'days' | 'seconds' | 'microseconds', number> {
  const [days, rest] = divide(microseconds, DAY);
  return { days: Number(days), seconds: Number(rest / 1_000_000n), microseconds: Number(rest % 1_000_000n) };
}

export function durationText(duration: Duration): string {
  const { days } = durationParts(duration);
  const time = timeText(momentAt(divide(duration.microseconds, DAY)[1])).replace(/^0/, '');
  return days ? `${days} day${Math.abs(days) === 1 ? '' : 's'}, ${time}` : time;
}
