import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { usePlaybooks } from './harness.ts';

const { write, run, pass } = usePlaybooks();

test('waits for text in a file that a command writes later, and gives its groups', async () => {
  const { said } = await pass(`
    - {shell: "sleep 0.1; echo 'ready on 80' > log", async: 30, poll: 0}
    - {wait_for: {path: log, search_regex: '^ready on (?P<port>\\d+)(x)?$', sleep: 0}, register: seen}
    - wait_for: {path: lock, state: absent}
    - debug: {msg: "{{ [seen.changed, seen.state, seen.match_groups, seen.match_groupdict] }}"}
  `);
  expect(said).toEqual([[false, 'file', ['80', null], { port: '80' }]]);
});

test('waits for a port to open, to send a text, and to close', async () => {
  let connections = 0;
  const server = createServer((socket) => socket.on('error', () => {}).end(++connections < 3 ? 'busy' : 'ready'));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  try {
    await pass(`[{wait_for: {port: ${port}}}, {wait_for: {port: ${port}, search_regex: ready, sleep: 0}}]`);
    expect(connections).toBe(3);
    const open = await run(`- wait_for: {port: ${port}, state: stopped, timeout: 1}`);
    expect([open.code, open.all]).toEqual([2, expect.stringContaining(`127.0.0.1:${port} did not go away`)]);
  } finally {
    await once(server.close(), 'close');
  }
  await pass(`- wait_for: {port: ${port}, state: stopped}`);
});

test('fails with msg when the time is up, and does not wait in check mode', async () => {
  write({ log: 'starting' });
  const text = '- wait_for: {path: log, search_regex: ready, timeout: 0, msg: Not ready.}';
  const { code, all } = await run(text);
  expect([code, all]).toEqual([2, expect.stringContaining('Not ready.')]);
  expect((await pass(text, '--check')).stdout).toContain('skipped=1');
});

test.each([
  ['port: 1, path: x', /port.*path/],
  ['path: x, state: stopped', /stopped is for a port/],
  ['port: 70000', /port: must be from 1 to 65535/],
  ['port: 1, state: drained', /state: must be one of.*drained/],
])('%s is refused', async (options, message) => {
  expect((await run(`- wait_for: {${options}}`)).all).toMatch(message);
});
