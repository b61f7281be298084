import { execFileSync } from 'node:child_process';
import { useCli } from '../support/cli.ts';
import { slowly } from '../support/clock.ts';
import { startFaultyProxy } from '../support/faulty-proxy.ts';
import { syncOn } from '../sync/harness.ts';

const cli = useCli();
const estate = execFileSync(process.execPath, ['../shared/bench/estate.mjs', 'config'], { encoding: 'utf8' });

async function counted(args: string) {
  cli().write('estate.json', estate);
  cli().sandbox.requests.length = 0;
  const { code, stdout } = await cli().run(args);
  const changed = Number(/ok=200 +changed=(\d+) .* failed=0/.exec(stdout)?.[1]);
  return { code, changed, writes: cli().writes().length, requests: cli().sandbox.requests.length };
}

test('the estate is planned without a write, built within 330 requests, and found unchanged within 35', async () => {
  expect(await counted('plan estate.json')).toMatchObject({ code: 0, changed: 200, writes: 0 });
  const first = await counted('apply estate.json --yes');
  expect(first).toMatchObject({ code: 0, changed: 200 });
  expect(first.requests).toBeLessThanOrEqual(330);
  const second = await counted('apply estate.json --yes');
  expect(second).toMatchObject({ code: 0, changed: 0, writes: 0 });
  expect(second.requests).toBeLessThanOrEqual(35);
});

test('on a slow server, where reads grow old, it is still built within 330 requests', async () => {
  const { changed, requests } = await slowly(cli().sandbox, 150, () => counted('apply estate.json --yes'));
  expect(changed).toBe(200);
  expect(requests).toBeLessThanOrEqual(330);
});

test.each([1, 2])(
  'with one request in ten refused and one reply in twenty lost, it is built once (seed %d)',
  async (seed) => {
    const { sandbox } = cli();
    const proxy = await startFaultyProxy(sandbox.url, { seed, refuse: 0.1, lose: 0.05 });
    const sync = syncOn({ ...sandbox, url: proxy.url });
    const { counts, objects } = await sync.apply(JSON.parse(estate)).finally(() => proxy.close());
    expect(counts).toEqual({ ok: 200, changed: 200, failed: 0, skipped: 0 });
    // The hundred hosts take one request for each inventory.
    const creates = sandbox.requests.filter(({ status, path }) => status === 201 && !path.includes('/tokens/'));
    expect(creates).toHaveLength(objects.create - 100 + 2);
    expect(await counted('plan estate.json')).toMatchObject({ code: 0, changed: 0 });
  },
);
