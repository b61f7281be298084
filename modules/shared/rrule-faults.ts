import { didYouMean } from '../../src/kit.ts';

const PARTS =
  /^(FREQ|INTERVAL|COUNT|UNTIL|WKST|BY(SETPOS|MONTH|(MONTH|YEAR|WEEK)?DAY|EASTER|WEEKNO|HOUR|MINUTE|SECOND))=/i;

/** What is wrong with a whole rule that matches. Where case counts here, it does on the server. */
const WHOLE: [RegExp, string][] = [
  [/^(?!.*DTSTART(;[^:]+)?:\d+T\d)/s, 'needs a start, such as DTSTART:20400101T030000Z.'],
  [/DTSTART:\d+T\d+(\s|$)/, 'needs a Z after the time of DTSTART, or a zone as in DTSTART;TZID=Europe/Oslo:.'],
  [/DTSTART;TZID=[^:]+:\d+T\d+Z/, 'cannot have both a TZID and a Z in DTSTART.'],
  [/DTSTART.*DTSTART/s, 'can have only one DTSTART.'],
  [/^(?!.*RRULE:)/is, 'needs an RRULE, such as RRULE:FREQ=DAILY;INTERVAL=1.'],
  [/(EX|R)DATE:/i, 'cannot have an EXDATE or RDATE.'],
];

/** What is wrong with one RRULE or EXRULE that matches. */
const EACH: [RegExp, string][] = [
  [
    /^(?!.*FREQ=(YEAR|MONTH|WEEK|DAI|HOUR|MINUTE)LY(;|$))/i,
    'needs a FREQ of MINUTELY, HOURLY, DAILY, WEEKLY, MONTHLY or YEARLY',
  ],
  [/^(?!.*INTERVAL=\+?\d+(;|$))(?!.*INTERVAL=-)/i, 'needs an INTERVAL, such as INTERVAL=1'],
  [/BYDAY=\d+[A-Za-z]{2}/, 'cannot have a number before the day in BYDAY; use BYSETPOS'],
  [/BYDAY=([^;]*,)?(?![-+\d]*(MO|TU|WE|TH|FR|SA|SU)([,;(]|$))/i, 'needs days such as MO,TU in BYDAY'],
  [/^(?=.*COUNT)(?=.*UNTIL)/, 'cannot have both COUNT and UNTIL'],
  [/COUNT=0*[1-9]\d{3}/, 'cannot have a COUNT over 999'],
  [/UNTIL=(?!\d+T\d)/, 'needs a date and a time in UNTIL, such as 20400601T030000Z'],
];

/** False for a stamp such as that of 30 February. */
function exists(stamp: string): boolean {
  const iso = stamp.replace(/(....)(..)(..)T(..)(..)(..)/, '$1-$2-$3T$4:$5:$6.000Z');
  return new Date(iso).toJSON() === iso;
}

/** The server's list of zones may be newer than ours, so only what looks like a misspelt one is refused. */
function zoneFaults(timeZone: string): string[] {
  try {
    new Intl.DateTimeFormat('en', { timeZone });
    return [];
  } catch {
    const hint = didYouMean(timeZone, Intl.supportedValuesOf('timeZone'));
    return hint ? [`${timeZone} is not a time zone.${hint}`] : [];
  }
}

/** Why the server would refuse a recurrence rule. */
export function rruleFaults(text: string): string[] {
  const matching = (faults: typeof EACH, part: string): string[] =>
    faults.flatMap(([pattern, message]) => (pattern.test(part) ? [message] : []));
  const rules = (text.match(/(?<=RULE:)\S*/g) ?? []).flatMap((rule) => {
    const strange = rule.split(';').filter((part) => !PARTS.test(part));
    const faults = [...matching(EACH, rule), ...strange.map((part) => `has the unknown part "${part}"`)];
    return faults.map((message) => `${rule} ${message}.`);
  });
  const dates = (text.match(/\b\d{8}T\d{6}(?!\d)/g) ?? []).filter((stamp) => !exists(stamp));
  const zone = /DTSTART;TZID=([^:]+):/.exec(text)?.[1] ?? 'UTC';
  return [
    ...matching(WHOLE, text),
    ...rules,
    ...dates.map((stamp) => `${stamp} is not a date and time.`),
    ...zoneFaults(zone),
  ];
}
