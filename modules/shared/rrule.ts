import type { Form } from '../../src/kit.ts';

const STAMP = /(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)/;

/** A wall-clock time in `timeZone`, as a UTC stamp. */
function toUtc(stamp: string, timeZone: string, summerTime: boolean): string {
  const wall = Date.parse(stamp.replace(STAMP, '$1-$2-$3T$4:$5:$6Z'));
  // Swedish writes dates in ISO order.
  const clock = new Intl.DateTimeFormat('sv', { timeZone, dateStyle: 'short', timeStyle: 'medium' });
  const offset = (time: number): number => Date.parse(`${clock.format(time).replace(' ', 'T')}Z`) - time;
  // Near a clock change the offsets differ; the server takes the earlier one where it fits.
  const early = offset(wall - 86_400_000);
  const fitting = offset(wall - early) === early ? early : offset(wall + 86_400_000);
  const standard = Math.min(...[0, 6].map((month) => offset(Date.UTC(new Date(wall).getUTCFullYear(), month))));
  return new Date(wall - (summerTime ? fitting : standard)).toISOString().replace(/[-:]|\.000/g, '');
}

/** A recurrence rule as the server stores it: on one line, and with every UNTIL in UTC. */
function storedRrule(rule: string, lastSummer = '9999'): string {
  const line = rule.trim().split(/\s+/).join(' ');
  const zone = /DTSTART;TZID=([^:]+):/.exec(line)?.[1] ?? 'UTC';
  try {
    return line.replace(/(?<=UNTIL=)\d{8}T\d{6}(?!Z)/g, (stamp) => toUtc(stamp, zone, stamp.slice(0, 4) <= lastSummer));
  } catch {
    return line; // An unknown zone or date is for the server to judge.
  }
}

export const rrule: Form = {
  // The server's time zone library may know no summer time after 2037. What it then stores is still the same rule.
  settle: (wanted, stored) => (typeof wanted === 'string' && storedRrule(wanted, '2037') === stored ? stored : wanted),
  view: (value) => (typeof value === 'string' ? storedRrule(value) : value),
};
