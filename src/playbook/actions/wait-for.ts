import { connect } from 'node:net';
import { InputError, TaskError } from '../../base/errors.ts';
import { readBytes, sizeGuard } from '../../base/files.ts';
import type { Fields } from '../../base/values.ts';
import { type Args, p } from '../../params/index.ts';
import { Pattern } from '../../template/index.ts';
import { INTEGER, PLAIN, TEXT } from '../kinds.ts';
import { sleep, withinTime } from '../run/time.ts';
import { isFile, statOf } from '../search.ts';
import { defineAction } from './action.ts';
import { describePath, pathOf } from './file-attributes.ts';

const PARAMS = {
  host: p.string({ ...PLAIN, default: '127.0.0.1' }),
  port: INTEGER,
  path: TEXT,
  search_regex: TEXT,
  state: p.choice(['started', 'present', 'stopped', 'absent'], { ...PLAIN, default: 'started' }),
  timeout: p.integer({ ...PLAIN, default: 300 }),
  connect_timeout: p.integer({ ...PLAIN, default: 5 }),
  delay: p.integer({ ...PLAIN, default: 0 }),
  sleep: p.integer({ ...PLAIN, default: 1 }),
  msg: TEXT,
};
type Options = Args<typeof PARAMS>;

/** What a look at the file or port adds to the result, or undefined if what is sought is not there. */
type Sighting = Fields | undefined;

function lookAtFile(path: string, pattern: Pattern | undefined): Sighting {
  if (!pattern) return statOf(path) && {};
  const [match] = isFile(path) ? pattern.matches(readBytes(path).toString(), 1) : [];
  if (!match) return undefined;
  const named = [...pattern.names].map(([name, number]) => [name, match[number] ?? null]);
  return { match_groups: match.slice(1).map((group) => group ?? null), match_groupdict: Object.fromEntries(named) };
}

function lookAtPort(options: Options, pattern: Pattern | undefined, signal: AbortSignal): Promise<Sighting> {
  const { host, port = 0, connect_timeout } = options;
  const socket = connect({ host, port, signal, timeout: connect_timeout * 1000 }).setEncoding('utf8');
  const guard = sizeGuard(`${host}:${port}`);
  let received = '';
  return new Promise<Sighting>((resolve, reject) => {
    for (const event of ['error', 'timeout', 'close']) socket.on(event, () => resolve(undefined));
    socket.on('connect', () => (pattern ? socket.setTimeout(0) : resolve({})));
    socket.on('data', (piece: string) => {
      try {
        guard(piece);
        received += piece;
        if (pattern?.matches(received, 1).length) resolve({});
      } catch (error) {
        reject(error);
      }
    });
  }).finally(() => socket.destroy());
}

export const wait_for = defineAction({
  params: PARAMS,
  rules: { exclusive: [['port', 'path']] },
  refuses: ['active_connection_states', 'exclude_hosts'],
  local: true,
  disturbs: true,
  async run(options, context) {
    const { host, port, state, search_regex, timeout } = options;
    const path = options.path && pathOf(options.path, context);
    if (path && state === 'stopped')
      throw new InputError([{ path: ['state'], message: 'stopped is for a port. For a path, use absent.' }]);
    if (port && !(port > 0 && port <= 65_535))
      throw new InputError([{ path: ['port'], message: 'must be from 1 to 65535.' }]);
    if (context.check) return { skipped: true, msg: 'wait_for does not wait in check mode.' };
    const start = Date.now();
    const elapsed = (): number => Math.floor((Date.now() - start) / 1000);
    const gone = state === 'stopped' || state === 'absent';
    const pattern = search_regex === undefined || gone ? undefined : Pattern.of(search_regex, false, true);
    const poll = async (signal: AbortSignal): Promise<Fields> => {
      await sleep(options.delay, signal);
      for (; ; await sleep(options.sleep, signal)) {
        const seen = path ? lookAtFile(path, pattern) : await lookAtPort(options, pattern, signal);
        // A connection that was cut short says nothing about the port.
        signal.throwIfAborted();
        if (gone ? !seen : seen) return seen ?? {};
      }
    };
    const awaited = gone ? 'did not go away' : pattern ? 'did not show the text sought' : 'did not appear';
    const message = options.msg ?? `${path || `${host}:${port}`} ${awaited} within ${timeout} seconds.`;
    const overdue = (): Error => new TaskError(message, { elapsed: elapsed() });
    const found =
      path || port
        ? await withinTime(timeout, context.signal, overdue, poll)
        : await sleep(options.delay + timeout, context.signal);
    return {
      ...{ state, port: port ?? null, path: options.path ?? null, search_regex: search_regex ?? null },
      ...{ match_groups: [], match_groupdict: {}, ...found, elapsed: elapsed() },
      ...(path && statOf(path) && describePath(path)),
    };
  },
});
