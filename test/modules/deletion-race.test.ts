import { useCli } from '../support/cli.ts';
import { startScriptedProxy } from '../support/scripted-proxy.ts';

const cli = useCli();
const FAILURE = { status: 500, headers: { 'content-type': 'text/html' }, body: '<title>Server Error (500)</title>' };

test.each([
  ['once is sent again', 1, { code: 0, sent: 2, left: 0 }],
  ['every time is reported', Infinity, { code: 2, sent: 3, left: 1 }],
])('a deletion that fails with a 500 %s', async (_, failures, expected) => {
  await cli().run('team --name Ops --organization Default');
  let sent = 0;
  const proxy = await startScriptedProxy(cli().sandbox.url, ({ line }) =>
    line.startsWith('DELETE teams/') && ++sent <= failures ? FAILURE : undefined,
  );
  const { code } = await cli()
    .run(`team --name Ops --organization Default --state absent --host ${proxy.url}`)
    .finally(proxy.close);
  expect({ code, sent, left: (await cli().run('get teams --json')).json.length }).toEqual(expected);
});
