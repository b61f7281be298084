import { scheduleRrule, scheduleRruleset } from '../../src/playbook/lookups/schedule.ts';

const start = { start_date: '2041-2-3 4:05:06', timezone: 'Europe/Oslo' };
const head = 'DTSTART;TZID=Europe/Oslo:20410203T040506';

test.each([
  ['none', { end_on: '9' }, 'FREQ=DAILY;COUNT=1;INTERVAL=1'],
  ['Hour', { every: 6, end_on: 4 }, 'FREQ=HOURLY;INTERVAL=6;COUNT=4'],
  ['day', { end_on: '2041-03-01' }, 'FREQ=DAILY;UNTIL=20410301T000000;INTERVAL=1'],
  ['week', { on_days: 'friday, monday' }, 'FREQ=WEEKLY;BYDAY=MO,FR;INTERVAL=1'],
  ['month', { month_day_number: '15' }, 'FREQ=MONTHLY;BYMONTHDAY=15;INTERVAL=1'],
  ['month', { on_the: 'last sunday' }, 'FREQ=MONTHLY;BYSETPOS=-1;BYDAY=SU;INTERVAL=1'],
])('schedule_rrule writes %s %j', (frequency, options, rule) => {
  expect(scheduleRrule([frequency], { ...start, ...options })).toBe(`${head} RRULE:${rule}`);
});

test('schedule_rrule starts now, in New York, unless told', () => {
  expect(scheduleRrule(['day'], {})).toMatch(
    /^DTSTART;TZID=America\/New_York:\d{8}T\d{6} RRULE:FREQ=DAILY;INTERVAL=1$/,
  );
});

test.each([
  [['weak'], {}, 'Did you mean "week"?'],
  [['day', 'week'], {}, 'exactly one frequency'],
  [['day'], { start_date: '2041-02-30' }, 'start_date: must be a date'],
  [['day'], { timezone: 'Mars/Olympus' }, '"Mars/Olympus" is not a time zone'],
  [['month'], { month_day_number: 3, on_the: 'first monday' }, 'cannot be combined'],
  [['month'], { on_the: 'monday' }, 'two words'],
  [['day'], { evry: 2 }, 'Did you mean "every"?'],
])('schedule_rrule refuses %j %j', (terms, options, message) => {
  expect(() => scheduleRrule(terms, options)).toThrow(message);
});

test('schedule_rruleset sorts its lists and marks exclusions', () => {
  const rules = [
    { frequency: 'minute', interval: 20, byhour: '17, 9,9', byweekday: ['Tuesday', 'monday'] },
    { frequency: 'day', bymonth: 12, bymonthday: [25, '24'], include: false },
  ];
  expect(scheduleRruleset([start.start_date], { rules, timezone: start.timezone })).toBe(
    `${head} RRULE:FREQ=MINUTELY;INTERVAL=20;BYDAY=MO,TU;BYHOUR=9,17 EXRULE:FREQ=DAILY;BYMONTH=12;BYMONTHDAY=24,25;INTERVAL=1`,
  );
});

test.each([
  [undefined, 'rules: is required'],
  [[{ frequency: 'day' }, { interval: 2 }], 'rules[1].frequency: is required'],
  [[{ frequency: 'day', byhour: '3,24' }], 'rules[0].byhour[1]: must be from 0 to 23, not 24'],
  [[{ frequency: 'day', include: false }], 'at least one must include'],
])('schedule_rruleset refuses the rules %j', (rules, message) => {
  expect(() => scheduleRruleset(['2041-01-01'], { rules })).toThrow(message);
});
