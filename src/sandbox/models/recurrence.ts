import { RRuleTemporal } from 'rrule-temporal';
import { messageOf } from '../../base/errors.ts';
import type { Fields } from '../../base/values.ts';
import { invalid, refuse } from '../engine/replies.ts';

type Time = NonNullable<ReturnType<RRuleTemporal['next']>>;

const MAX_EXCLUDED = 5000;
const END_OF_TIME = Date.UTC(9999, 0);

const RULE_FAULTS: [RegExp, string][] = [
  [/^(?!.*INTERVAL=)/i, 'needs an INTERVAL'],
  [/FREQ=SECONDLY/i, 'cannot be SECONDLY'],
  [/BYDAY=\d/, 'cannot start BYDAY with a number'],
  [
    /[:;](?!(FREQ|INTERVAL|COUNT|UNTIL|WKST|BY(SETPOS|MONTH|(MONTH|YEAR)?DAY|WEEKNO|HOUR|MINUTE|SECOND))=)/i,
    'has a part that cannot be read',
  ],
  [/^(?=.*COUNT=)(?=.*UNTIL=)/i, 'cannot have both COUNT and UNTIL'],
  [/UNTIL=(?!\d{8}T\d{6})/i, 'needs a date and a time in UNTIL'],
  [/COUNT=0*[1-9]\d{3}/i, 'cannot have a COUNT over 999'],
];

export function utc(time: Pick<Time, 'epochMilliseconds'> | undefined): string | null {
  return time ? new Date(time.epochMilliseconds).toISOString().replace('.000', '') : null;
}

function nearest(rule: RRuleTemporal, direction: 'next' | 'previous', from: number): Time[] {
  try {
    return [rule[direction](new Date(from)) ?? []].flat();
  } catch {
    // The search gives up on a rule that never occurs, such as every 30 February.
    return [];
  }
}

/** An rrule as AWX reads it: one zoned DTSTART, then RRULEs and EXRULEs. The constructor refuses a bad one. */
export class Recurrence {
  readonly #start: string;
  readonly #parts: string[];
  readonly #rules: RRuleTemporal[];
  readonly #exclusions: RRuleTemporal[];

  constructor(text: string) {
    const parts = text.split(/\s+/);
    const [start = '', ...others] = parts.filter((part) => /^DTSTART/i.test(part));
    if (others.length || !/^DTSTART(:\d{8}T\d{6}Z|;TZID=[^:]+:\d{8}T\d{6})$/i.test(start)) {
      refuse({ rrule: ['There must be one DTSTART.', 'It must either end in Z or have a TZID.'] });
    }
    const rules = parts.filter((part) => part !== start);
    const stray = rules.find((part) => !/^(R|EX)RULE:/i.test(part));
    if (stray) invalid('rrule', `${stray} is neither an RRULE nor an EXRULE.`);
    if (!rules.some((part) => /^RRULE/i.test(part))) invalid('rrule', 'There must be an RRULE.');
    const faults = rules.flatMap((rule) =>
      RULE_FAULTS.filter(([fault]) => fault.test(rule)).map(([, why]) => `${rule} ${why}.`),
    );
    if (faults.length) refuse({ rrule: faults });
    this.#start = start;
    try {
      this.#parts = parts.map((part) => part.replace(/(?<=UNTIL=)\d{8}T\d{6}(?!Z)/i, (local) => this.#inUtc(local)));
      const compile = (kind: RegExp): RRuleTemporal[] =>
        this.#parts
          .filter((part) => kind.test(part))
          .map((part) => new RRuleTemporal({ rruleString: `${start}\n${part.replace(kind, 'RRULE')}` }));
      this.#rules = compile(/^RRULE/i);
      this.#exclusions = compile(/^EXRULE/i);
    } catch (error) {
      invalid('rrule', `Cannot be read: ${messageOf(error)}`);
    }
  }

  #inUtc(local: string): string {
    const rruleString = `${this.#start.replace(/\d{8}T\d{6}/, local)}\nRRULE:FREQ=DAILY;COUNT=1`;
    return String(utc(new RRuleTemporal({ rruleString }).all()[0])).replace(/[-:]/g, '');
  }

  /** The nearest occurrence beyond `from` that no EXRULE takes away. */
  #step(from: number, direction: 'next' | 'previous'): Time | undefined {
    const sign = direction === 'next' ? 1 : -1;
    for (let at = from, tries = 0; tries < MAX_EXCLUDED; tries++) {
      const times = this.#rules.flatMap((rule) => nearest(rule, direction, at));
      const [time] = times.sort((a, b) => sign * (a.epochMilliseconds - b.epochMilliseconds));
      if (!time || !this.#exclusions.some((rule) => rule.matches(time))) return time;
      at = time.epochMilliseconds;
    }
    return undefined;
  }

  after(from: number, count = 1): Time[] {
    const time = count ? this.#step(from, 'next') : undefined;
    return time ? [time, ...this.after(time.epochMilliseconds, count - 1)] : [];
  }

  /** What AWX stores of it. */
  fields(): Fields {
    const { dtstart, until } = (this.#rules[0] as RRuleTemporal).options();
    const ends = this.#parts.every((part) => !/^RRULE/i.test(part) || /COUNT=|UNTIL=/i.test(part));
    return {
      rrule: this.#parts.join(' '),
      dtstart: utc(this.#step(dtstart.epochMilliseconds - 1000, 'next')),
      dtend: ends ? utc(this.#step(END_OF_TIME, 'previous')) : null,
      timezone: dtstart.timeZoneId,
      until: until?.withTimeZone(dtstart.timeZoneId).toPlainDateTime().toString() ?? '',
    };
  }
}
