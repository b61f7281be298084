import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { InputError, messageOf } from '../base/errors.ts';
import { writeJson } from '../base/json.ts';
import { API } from './api/discovery.ts';
import { standAlone } from './api/router.ts';
import { answer } from './api/service.ts';
import { newStore } from './engine/schema.ts';
import { MODELS } from './models/index.ts';
import { Platform } from './platform/index.ts';
import { ADMIN, preload } from './preload.ts';

/** A running in-memory stand-in for the AWX API. */
export interface Sandbox {
  url: string;
  username: string;
  password: string;
  /** What it has answered, oldest first; `path` includes the query. At least the last 100,000 are kept. */
  requests: { method: string; path: string; status: number }[];
  /** Set for a platform sandbox. */
  platform?: {
    /** How many requests later a change at the gateway reaches the services. It is 0 at first; `Infinity` loses changes. */
    pushDelay: number;
    /** Makes the services fetch what they have missed, as the controller does every 15 minutes. */
    sync(): void;
  };
  close(): Promise<void>;
}

const KEPT_REQUESTS = 100_000;

export interface SandboxOptions {
  /** Without a port it takes a free one. */
  port?: number;
  /** Simulate Ansible Automation Platform: a gateway with a controller and EDA behind it. `true` means `'2.6'`. */
  platform?: boolean | '2.5' | '2.6' | undefined;
}

function startAwx(): ReturnType<typeof standAlone> {
  const store = newStore(MODELS, { root: API });
  preload(store);
  return standAlone(store);
}

/** Serves a fresh sandbox, with the Demo objects, on 127.0.0.1. */
export async function startSandbox({ port = 0, platform: version }: SandboxOptions = {}): Promise<Sandbox> {
  const platform = version ? new Platform(version === true ? '2.6' : version) : undefined;
  const dispatch = platform ? platform.dispatch.bind(platform) : startAwx();
  const requests: Sandbox['requests'] = [];

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { method = 'GET', url = '/' } = request;
    const incoming = { method, url, headers: request.headers, text: await text(request) };
    const { status, body, headers } = answer(dispatch, incoming);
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
    ...(platform && { platform }),
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}
