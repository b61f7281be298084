import { hostname } from 'node:os';
import { InputError } from '../../base/errors.ts';
import { type Fields, isEmpty, isMap, Numeral, own, withoutUndefined } from '../../base/values.ts';
import { p, toBoolean } from '../../params/index.ts';
import { expand, Variables } from '../../template/index.ts';
import { ANY, FLAG, ON, REQUIRED } from '../kinds.ts';
import type { Environment } from '../search.ts';
import { growingMap, nameProblems } from '../variables.ts';
import { defineAction } from './action.ts';

export const set_fact = defineAction({
  namesVariables: true,
  keepsReferences: true,
  sets: 'assigned',
  // A `k=v` line has no other way to say false.
  readWord: (word) => (/^(true|false|yes|no)$/i.test(word) ? toBoolean(word) : word),
  run({ cacheable, ...facts }: Fields, { host }) {
    if (isEmpty(facts)) throw new InputError('set_fact needs at least one variable.');
    const problems = nameProblems(Object.keys(facts));
    if (problems.length) throw new InputError(problems);
    if (toBoolean(cacheable ?? false)) host.learn(facts);
    return { ansible_facts: facts };
  },
});

function sum(earlier: unknown, value: unknown): unknown {
  const isNumber = (operand: unknown): boolean => typeof operand === 'number' || operand instanceof Numeral;
  if (isNumber(earlier) && isNumber(value)) return Number(earlier) + Number(value);
  if (typeof earlier === 'string' && typeof value === 'string') return earlier + value;
  if (Array.isArray(earlier) && Array.isArray(value)) return [...earlier, ...value];
  return isMap(earlier) && isMap(value) ? { ...earlier, ...value } : value;
}

export const set_stats = defineAction({
  params: { data: p.map(REQUIRED), per_host: FLAG, aggregate: ON },
  run({ data, per_host = false, aggregate }, { run, host }) {
    const { customStats } = run.summary;
    const owner = per_host ? host.name : '_run';
    const stats = customStats[owner] ?? growingMap();
    for (const [name, value] of Object.entries(data)) stats[name] = aggregate ? sum(own(stats, name), value) : value;
    customStats[owner] = stats;
    return { ansible_stats: { data, per_host, aggregate } };
  },
});

const LOCAL_TIME = {
  year: '%Y',
  month: '%m',
  weekday: '%A',
  weekday_number: '%w',
  weeknumber: '%W',
  day: '%d',
  hour: '%H',
  minute: '%M',
  second: '%S',
  epoch: '%s',
  epoch_int: '%s',
  date: '%Y-%m-%d',
  time: '%H:%M:%S',
  iso8601_basic: '%Y%m%dT%H%M%S%f',
  iso8601_basic_short: '%Y%m%dT%H%M%S',
  tz: '%Z',
  tz_dst: '%Z',
  tz_offset: '%z',
};

async function dateTime(): Promise<Fields> {
  const now = new Date();
  const variables = new Variables().withData({ formats: Object.values(LOCAL_TIME), now: now.getTime() / 1000 });
  const texts = (await expand("{{ formats | map('strftime', now) | list }}", variables)) as string[];
  return {
    ...Object.fromEntries(Object.keys(LOCAL_TIME).map((key, index) => [key, texts[index]])),
    iso8601: now.toISOString().replace(/\.\d+/, ''),
    iso8601_micro: now.toISOString().replace('Z', '000Z'),
  };
}

export async function localFacts(env: Environment): Promise<Fields> {
  return {
    ansible_date_time: await dateTime(),
    ansible_env: withoutUndefined(env),
    ansible_hostname: hostname().split('.')[0],
    ansible_fqdn: hostname(),
  };
}

export const setup = defineAction({
  params: { filter: ANY, gather_subset: ANY, gather_timeout: ANY, parallel: ANY },
  refuses: ['fact_path'],
  run: async (_, { run, env }) => ({ ansible_facts: await localFacts({ ...run.env, ...env }) }),
});
