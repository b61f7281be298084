import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { linesOf, syncOn, useSync } from './harness.ts';

const sync = useSync();

/** Stands before the sandbox as a server on which another run's create of a workflow gets in at the same moment. */
async function startRacingProxy() {
  const server = createServer(async (request, response) => {
    const { method, url } = request;
    const body = (await text(request)) || undefined;
    const racing = method === 'POST' && url.endsWith('/workflow_job_templates/');
    if (racing) await sync.api('workflow_job_templates/', 'POST', { ...JSON.parse(body), description: 'theirs' });
    const headers = { authorization: request.headers.authorization ?? '', 'content-type': 'application/json' };
    const reply = await fetch(sync.sandbox.url + url, {
      method,
      headers,
      body: racing ? body.replace('Flow', 'Twin') : body,
    });
    const answer = await reply.text();
    response.writeHead(reply.status, { 'content-type': 'application/json' }).end(answer.replaceAll('Twin', 'Flow'));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, server };
}

test('when the server accepts two creates of one workflow, the younger is withdrawn and the older completed', async () => {
  const { url, server } = await startRacingProxy();
  const nodes = [{ identifier: 'a', unified_job_template: 'Demo Project' }];
  const variables = {
    controller_workflows: [
      { name: 'Flow', organization: 'Default', description: 'mine', simplified_workflow_nodes: nodes },
    ],
  };
  const done = await syncOn({ ...sync.sandbox, url })
    .apply(variables)
    .finally(() => server.close());
  expect(linesOf(done)).toEqual([
    'update workflow_job_template Flow description',
    'create workflow_job_template_node a',
  ]);
  expect(await sync.names('workflow_job_templates/')).toEqual(['Flow']);
  expect((await sync.plan(variables)).changed).toBe(false);
});
