import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { InputError, messageOf } from '../base/errors.ts';
import { writeJson } from '../base/json.ts';
import { answer } from './api/router.ts';
import { Database } from './engine/database.ts';
import { withCommonFields } from './engine/schema.ts';
import { MODELS } from './models/index.ts';
import { ADMIN, preload } from './preload.ts';

/** A running in-memory stand-in for the AWX API. */
export interface Sandbox {
  url: string;
  username: string;
  password: string;
  /** What it has answered, oldest first; `path` includes the query. At least the last 100,000 are kept. */
  requests: { method: string; path: string; status: number }[];
  close(): Promise<void>;
}

const KEPT_REQUESTS = 100_000;

/** Serves a fresh sandbox, with the Demo objects, on 127.0.0.1. Without a port it takes a free one. */
export async function startSandbox({ port = 0 }: { port?: number } = {}): Promise<Sandbox> {
  const store = new Database(withCommonFields(MODELS));
  preload(store);
  const requests: Sandbox['requests'] = [];

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { method = 'GET', url = '/' } = request;
    const incoming = { method, url, headers: request.headers, text: await text(request) };
    const { status, body, headers } = answer(store, incoming);
    if (requests.push({ method, path: url, status }) > 2 * KEPT_REQUESTS) requests.splice(0, KEPT_REQUESTS);
    const json = body !== undefined && !headers?.['content-type'];
    response.writeHead(status, {
      'x-api-product-name': 'AWX',
      ...(json && { 'content-type': 'application/json' }),
      ...headers,
    });
    response.end(json ? writeJson(body) : body);
  }

  // Idle connections stay open, so that a busy client never writes to one that is being closed.
  const server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
    serve(request, response).catch(() => response.destroy());
  });
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
  } catch (error) {
    throw new InputError(`The sandbox cannot listen on port ${port}: ${messageOf(error)}`);
  }
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    ...ADMIN,
    requests,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}
