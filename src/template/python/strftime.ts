import { own, type Timestamp } from '../../base/values.ts';
import { fail } from '../errors.ts';
import { spend, timeMatch } from '../limits.ts';
import { clockOf, type Moment, momentSince1970, offsetText, readOffset, timestampOf } from './dates.ts';
import { replaceEach } from './text.ts';

const MONTHS = 'January February March April May June July August September October November December'.split(' ');
const DAYS = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');
const DAY_MS = 86_400_000;
const SHORTHANDS: Record<string, string> = {
  ...{ c: '%a %b %e %H:%M:%S %Y', D: '%m/%d/%y', x: '%m/%d/%y', F: '%Y-%m-%d', h: '%b' },
  ...{ T: '%H:%M:%S', X: '%H:%M:%S', R: '%H:%M', r: '%I:%M:%S %p', n: '\n', t: '\t' },
};

function spellOut(format: string): string {
  return replaceEach(format, /%(.)/gs, ([all, code = '']) => own(SHORTHANDS, code) ?? all);
}

function daysIntoYear(date: Date): number {
  return Math.floor((date.getTime() - new Date(date).setUTCMonth(0, 1)) / DAY_MS);
}

export function isoCalendar(moment: Moment): [year: number, week: number, day: number] {
  const date = clockOf(moment);
  const day = date.getUTCDay() || 7;
  const thursday = new Date(date.getTime() + (4 - day) * DAY_MS);
  return [thursday.getUTCFullYear(), Math.floor(daysIntoYear(thursday) / 7) + 1, day];
}

/** Seconds since 1970, taking a time without a zone as this machine's. */
export function unixTime(moment: Moment): number {
  const clock = clockOf(moment);
  const local = new Date(clock.toISOString().slice(0, -1));
  return (moment.offset === undefined ? local.getTime() : clock.getTime() - moment.offset * 60_000) / 1000;
}

function zoneName(moment: Moment): string {
  if (!moment.offset) return moment.offset === 0 ? 'UTC' : '';
  const seconds = unixTime(moment);
  if (momentSince1970(seconds, false).offset !== moment.offset) return `UTC${offsetText(moment.offset, ':')}`;
  return new Date(seconds * 1000).toLocaleTimeString('en-US', { timeZoneName: 'short' }).replace(/.*\s/, '');
}

/** C's `strftime` in the English locale, with the GNU flags. */
export function strftime(format: string, moment: Moment): string {
  const { year, month, day, hour, minute, second, microsecond } = moment;
  spend(100);
  const weekday = clockOf(moment).getUTCDay();
  const days = daysIntoYear(clockOf(moment));
  const [isoYear, isoWeek, isoDay] = isoCalendar(moment);
  const [dayName = '', monthName = '', half] = [DAYS[weekday], MONTHS[month - 1], hour < 12 ? 'AM' : 'PM'];
  const numbers: Record<string, [value: number, width: number, fill?: string]> = {
    ...{ Y: [year, 1], y: [year % 100, 2], C: [Math.floor(year / 100), 2], m: [month, 2], j: [days + 1, 3] },
    ...{ d: [day, 2], e: [day, 2, ' '], H: [hour, 2], k: [hour, 2, ' '], M: [minute, 2], S: [second, 2] },
    ...{ I: [hour % 12 || 12, 2], l: [hour % 12 || 12, 2, ' '], f: [microsecond, 6], s: [unixTime(moment), 1] },
    ...{ G: [isoYear, 1], g: [isoYear % 100, 2], V: [isoWeek, 2], u: [isoDay, 1], w: [weekday, 1] },
    ...{ U: [Math.floor((days + 7 - weekday) / 7), 2], W: [Math.floor((days + 8 - isoDay) / 7), 2] },
  };
  const words: Record<string, string> = {
    ...{ A: dayName, a: dayName.slice(0, 3), B: monthName, b: monthName.slice(0, 3) },
    ...{ p: half, P: half.toLowerCase(), z: offsetText(moment.offset, ''), '%': '%' },
  };
  return replaceEach(spellOut(format), /%([-_0^]?)(.)/gs, ([all, flag, code = '']) => {
    const number = own(numbers, code);
    const word = code === 'Z' ? zoneName(moment) : own(words, code);
    if (!number) return (flag === '^' ? word?.toUpperCase() : word) ?? all;
    const [value, width, fill = '0'] = number;
    return String(value).padStart(flag === '-' ? 0 : width, flag === '_' ? ' ' : flag === '0' ? '0' : fill);
  });
}

const namesPattern = (names: string[], length?: number): string => names.map((name) => name.slice(0, length)).join('|');

const PATTERNS: Record<string, string> = {
  ...{ Y: '\\d{4}', y: '\\d\\d', m: '1[0-2]|0?[1-9]', d: '3[01]|[12]\\d|[0 ]?[1-9]', j: '\\d{1,3}', f: '\\d{1,6}' },
  ...{ H: '2[0-3]|[01]?\\d', I: '1[0-2]|0?[1-9]', M: '[0-5]?\\d', S: '[0-5]?\\d', p: 'am|pm', w: '[0-6]', u: '[1-7]' },
  ...{ B: namesPattern(MONTHS), b: namesPattern(MONTHS, 3), A: namesPattern(DAYS), a: namesPattern(DAYS, 3) },
  ...{ z: 'Z|[-+]\\d\\d:?\\d\\d', Z: '[a-z]{3,5}', '%': '%' },
};

/** Python's `datetime.strptime`. */
export function strptime(text: string, format: string): Timestamp {
  const codes: string[] = [];
  const source = replaceEach(spellOut(format).replaceAll('%e', '%d'), /%(.?)|\s+|\W/gs, ([all, code]) => {
    if (code === undefined) return all.trim() ? `\\${all}` : '\\s+';
    if (code !== '%' && codes.includes(code)) fail(`the date format has "%${code}" twice.`);
    codes.push(code);
    return `(${own(PATTERNS, code) ?? fail(`"%${code}" is not supported in a date format.`)})`;
  });
  const match = format.length < 1000 && timeMatch(text.length > 100, () => new RegExp(`^${source}$`, 'i').exec(text));
  if (!match) return fail(`the text does not match the date format "${format}".`);
  const found = Object.fromEntries(codes.map((code, index) => [code, match[index + 1]?.toLowerCase()]));
  const named = MONTHS.findIndex((name) => name.toLowerCase().startsWith(found.B ?? found.b ?? '')) + 1;
  const moment: Moment = {
    year: found.y ? Number(found.y) + (Number(found.y) < 69 ? 2000 : 1900) : Number(found.Y ?? 1900),
    month: Number(found.m ?? named),
    day: Number(found.d ?? 1),
    hour: found.I ? (Number(found.I) % 12) + (found.p === 'pm' ? 12 : 0) : Number(found.H ?? 0),
    minute: Number(found.M ?? 0),
    second: Number(found.S ?? 0),
    microsecond: Number((found.f ?? '').padEnd(6, '0')),
    offset: found.z ? readOffset(found.z) : undefined,
  };
  if (!found.j) return timestampOf(moment);
  const date = clockOf({ ...moment, month: 1, day: Number(found.j) });
  return timestampOf({ ...moment, month: date.getUTCMonth() + 1, day: date.getUTCDate() });
}
