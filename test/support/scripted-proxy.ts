import { once } from 'node:events';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export interface Answer {
  status: number;
  headers?: Record<string, unknown>;
  body?: string;
}

export interface Passing {
  /** The method, the path under the API's root and the body, as in `POST teams/ {"name": "Ops"}`. */
  line: string;
  /** Sends the request to the server. It can be called at any later time, and more than once. */
  pass(): Promise<Answer>;
}

/** Gives the answer for the client, `reset` to break the connection, or undefined to pass the request on. */
export type Script = (passing: Passing) => Promise<Answer | 'reset' | undefined> | Answer | 'reset' | undefined;

const page = (status: number): Answer => ({ status, headers: { 'content-type': 'text/html' }, body: '<p>Ingress</p>' });

/** What a client may get in place of the server's reply. */
export const UNCLEAR: Record<string, Answer | 'reset'> = {
  'a 504': page(504),
  'a 502': page(502),
  'a reset': 'reset',
  'an HTML 404': page(404),
  'a plain 404': { status: 404, body: 'default backend - 404' },
  'an empty 200': { status: 200 },
  'an empty 201': { status: 201 },
  'an HTML 200': page(200),
  'a JSON 200': { status: 200, headers: { 'content-type': 'application/json' }, body: '{"status": "ok"}' },
};

/** Stands on loopback in front of the plain HTTP server at `target`, and treats each request as `script` says. */
export async function startScriptedProxy(target: string, script: Script) {
  const server = createServer(async (incoming, response) => {
    const { method, url: path = '', headers } = incoming;
    const body = await text(incoming);
    const pass = async (): Promise<Answer> => {
      const [reply] = await once(request(target, { method, path, headers, agent: false }).end(body), 'response');
      return { status: reply.statusCode, headers: reply.headers, body: await text(reply) };
    };
    const answer =
      (await script({ line: `${method} ${path.replace('/api/v2/', '')} ${body}`, pass })) ?? (await pass());
    if (answer === 'reset') response.socket?.resetAndDestroy();
    else response.writeHead(answer.status, answer.headers as never).end(answer.body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
}
