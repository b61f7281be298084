import { InputError } from '../../base/errors.ts';
import type { Fields } from '../../base/values.ts';
import { type Args, decodeOptions, type Param, p } from '../../params/index.ts';

const FREQUENCIES = {
  none: 'DAILY',
  minute: 'MINUTELY',
  hour: 'HOURLY',
  day: 'DAILY',
  week: 'WEEKLY',
  month: 'MONTHLY',
};
const DAYS = ['monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday', 'sunday'] as const;
const POSITIONS = { first: 1, second: 2, third: 3, fourth: 4, last: -1 };

/** The option `param`, with what it decodes passed through `refine`. */
function refined<P extends Param, Out>(
  param: P,
  refine: (value: never) => Out,
): Omit<P, 'decode'> & Param<unknown, Out> {
  const decode: Param<unknown, Out>['decode'] = (value, place) => {
    const decoded = param.decode(value, place);
    return decoded === undefined || decoded === '' ? undefined : refine(decoded as never);
  };
  return { ...param, decode };
}

/** `2030-1-2 3:04:05` as `20300102T030405`. */
function stampOf(text: string, expected = 'a date, as YYYY-MM-DD or YYYY-MM-DD HH:MM:SS'): string {
  const parts = /^(\d{4})-(\d\d?)-(\d\d?)(?:[ T](\d\d?):(\d\d?):(\d\d?))?$/.exec(text.trim())?.slice(1);
  const [year, month, day, ...time] = (parts ?? []).map((part = '') => part.padStart(2, '0'));
  const iso = `${year}-${month}-${day}T${time.join(':')}`;
  if (!new Date(`${iso}Z`).toJSON()?.startsWith(iso)) throw new InputError(`must be ${expected}, not "${text}".`);
  return iso.replace(/[-:]/g, '');
}

function zoneOf(timeZone: string): string {
  try {
    new Intl.DateTimeFormat('en', { timeZone });
    return timeZone;
  } catch {
    throw new InputError(`"${timeZone}" is not a time zone, such as Europe/Oslo.`);
  }
}

function between(min: number, max: number): Param<unknown, number> {
  return refined(p.integer({ help: '' }), (number: number) => {
    if (number >= min && number <= max) return number;
    throw new InputError(
      max === Infinity ? `must be at least ${min}.` : `must be from ${min} to ${max}, not ${number}.`,
    );
  });
}

function word<W extends string>(words: readonly W[]): Param<unknown, W> {
  const choice = p.choice(words, { help: '' });
  return { ...choice, decode: (value, place) => choice.decode(String(value).trim().toLowerCase(), place) };
}

const many = <T>(member: Param<unknown, T>): Param<unknown, NonNullable<T>[]> => p.list(member, { help: '' }) as never;
const text = p.string({ help: '' });
const day = word(DAYS);
const position = word(Object.keys(POSITIONS) as (keyof typeof POSITIONS)[]);
const date = refined(text, stampOf);
const timezone = refined(text, zoneOf);

const ruleOptions = {
  frequency: { ...word(Object.keys(FREQUENCIES) as (keyof typeof FREQUENCIES)[]), required: true as const },
  interval: between(1, Infinity),
  end_on: refined(text, (end: string) =>
    /^\d+$/.test(end) ? `COUNT=${end}` : `UNTIL=${stampOf(end, 'a number of runs or a date')}`,
  ),
  bysetpos: many(position),
  bymonth: many(between(1, 12)),
  bymonthday: many(between(1, 31)),
  byyearday: many(between(1, 366)),
  byweekno: many(between(1, 52)),
  byweekday: many(day),
  byhour: many(between(0, 23)),
  byminute: many(between(0, 59)),
  include: p.boolean({ help: '' }),
};

type Rule = Args<typeof ruleOptions>;

/** The parts come in the collection's order, so that a schedule which it stored compares as unchanged. */
function ruleText(rule: Rule): string {
  const { frequency, interval = 1 } = rule;
  const sorted = (numbers?: number[]): number[] => [...new Set(numbers)].sort((a, b) => a - b);
  const lists = {
    BYSETPOS: rule.bysetpos?.map((name) => POSITIONS[name]) ?? [],
    BYMONTH: sorted(rule.bymonth),
    BYMONTHDAY: sorted(rule.bymonthday),
    BYYEARDAY: sorted(rule.byyearday),
    BYWEEKNO: sorted(rule.byweekno),
    BYDAY: DAYS.filter((name) => rule.byweekday?.includes(name)).map((name) => name.slice(0, 2).toUpperCase()),
    BYHOUR: sorted(rule.byhour),
    BYMINUTE: sorted(rule.byminute),
  };
  const parts = [
    `FREQ=${FREQUENCIES[frequency]}`,
    interval > 1 && `INTERVAL=${interval}`,
    frequency === 'none' ? 'COUNT=1' : rule.end_on,
    ...Object.entries(lists).map(([name, members]) => members.length && `${name}=${members.join(',')}`),
    interval === 1 && 'INTERVAL=1',
  ];
  return `${rule.include === false ? 'EXRULE' : 'RRULE'}:${parts.filter(Boolean).join(';')}`;
}

function scheduleText(start: string, rules: Rule[], zone = 'America/New_York'): string {
  return [`DTSTART;TZID=${zone}:${start}`, ...rules.map(ruleText)].join(' ');
}

function onlyTerm(terms: unknown[], what: string): unknown {
  if (terms.length !== 1) throw new InputError(`exactly one ${what} is needed, not ${terms.length}.`);
  return terms[0];
}

function localNow(): string {
  const now = new Date();
  return stampOf(new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 19));
}

const simpleOptions = {
  frequency: ruleOptions.frequency,
  start_date: date,
  timezone,
  every: ruleOptions.interval,
  end_on: ruleOptions.end_on,
  on_days: ruleOptions.byweekday,
  month_day_number: between(1, 31),
  on_the: refined(text, (words: string) => {
    const [bysetpos, byweekday, ...rest] = words.trim().split(/\s+/);
    if (!byweekday || rest.length) throw new InputError(`must be two words, such as "last friday", not "${words}".`);
    return decodeOptions({ bysetpos: ruleOptions.bysetpos, byweekday: ruleOptions.byweekday }, { bysetpos, byweekday });
  }),
};

/** The `schedule_rrule` lookup: one rule. */
export function scheduleRrule(terms: unknown[], options: Fields): string {
  const given = { ...options, frequency: onlyTerm(terms, 'frequency') };
  const args = decodeOptions(simpleOptions, given, { exclusive: [['month_day_number', 'on_the']] });
  const { frequency, month_day_number } = args;
  const days = {
    ...(frequency === 'week' && { byweekday: args.on_days }),
    ...(frequency === 'month' && { bymonthday: month_day_number ? [month_day_number] : undefined, ...args.on_the }),
  };
  const rule = { frequency, interval: args.every, end_on: args.end_on, ...days };
  return scheduleText(args.start_date ?? localNow(), [rule], args.timezone);
}

const setOptions = {
  start_date: { ...date, required: true as const },
  timezone,
  rules: p.list(p.object(ruleOptions, { help: '' }), { required: true, help: '' }),
};

/** The `schedule_rruleset` lookup: rules that include and exclude. */
export function scheduleRruleset(terms: unknown[], options: Fields): string {
  const args = decodeOptions(setOptions, { ...options, start_date: onlyTerm(terms, 'start date') });
  if (args.rules.every(({ include }) => include === false))
    throw new InputError('rules: at least one must include runs. All of these have include: false.');
  return scheduleText(args.start_date, args.rules, args.timezone);
}
