import { once } from 'node:events';
import { Agent, createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';

export interface FaultOptions {
  seed?: number;
  /** Share of requests that are answered with 429 or 503 and never reach the server. */
  refuse?: number;
  /** Share of requests that the server carries out and whose reply is then lost: a reset, half a body, 502 or 504. */
  lose?: number;
  /** Awaited before a request is passed on, to act as a second client at that moment. */
  before?: (path: string) => unknown;
}

function seeded(seed: number) {
  let state = Math.imul(seed, 0x9e3779b1);
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

function errorPage(response, status: number) {
  response.writeHead(status, { 'content-type': 'text/html', ...(status === 429 && { 'retry-after': '0' }) });
  response.end(`<html><head><title>${status} from the proxy</title></head></html>`);
}

const LOSSES = [
  (response) => response.socket?.resetAndDestroy(),
  (response) => errorPage(response, 502),
  (response) => errorPage(response, 504),
  (response) => {
    response.writeHead(200, { 'content-type': 'application/json', 'content-length': 100 });
    response.write('{"id": ', () => response.destroy());
  },
];

/** Stands on loopback in front of the plain HTTP server at `target`. `requests` says what became of each request. */
export async function startFaultyProxy(target: string, options: FaultOptions = {}) {
  const { seed = 1, refuse = 0.1, lose = 0.05, before } = options;
  const random = seeded(seed);
  const agent = new Agent({ keepAlive: true });
  const requests: { method: string; path: string; fate: 'passed' | 'refused' | 'lost' }[] = [];
  const server = createServer(async (incoming, response) => {
    const { method = '', url: path = '', headers } = incoming;
    const [roll, kind] = [random(), random()];
    const fate = roll < refuse ? 'refused' : roll < refuse + lose ? 'lost' : 'passed';
    requests.push({ method, path, fate });
    if (fate === 'refused') return errorPage(response, kind < 0.5 ? 429 : 503);
    await before?.(path);
    const forwarded = request(target, { method, path, headers, agent }, (reply) => {
      if (fate === 'lost') reply.resume().on('end', () => LOSSES[Math.floor(kind * LOSSES.length)](response));
      else reply.pipe(response.writeHead(reply.statusCode ?? 502, reply.headers));
    });
    incoming.pipe(forwarded.on('error', () => response.destroy()));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    async close() {
      agent.destroy();
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
}
