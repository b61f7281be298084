import { dig } from '../base/paths.ts';
import { type Fields, mapValues } from '../base/values.ts';
import { ApiError, ConnectionError, hasStatus } from './errors.ts';
import type { Transport } from './transport.ts';
import { serverUrl } from './urls.ts';

/** Server paths, each with a trailing slash. */
export interface Roots {
  /** On a server that has EDA and no controller, this is EDA's root, and `services` lacks the controller. */
  controller: string;
  /** Set behind an AAP gateway. */
  gateway: string | undefined;
  /** The root of each service that the server lists, such as `eda`. A controller that stands alone lists none. */
  services: Record<string, string | undefined>;
}

function rootAt(index: unknown, version: string, ...path: string[]): string | undefined {
  const value = dig(index, ...path);
  return typeof value === 'string' ? `${value.replace(/\/?$/, '/')}${version}` : undefined;
}

const EDA = '/api/eda/v1/';

/** An EDA server that stands alone has no index, but says how it is without a login. */
function isEda(transport: Transport, host: string): Promise<boolean> {
  return transport.send('GET', serverUrl(host, `${EDA}status`), { optional: true }).then(
    ({ body }) => typeof dig(body, 'status') === 'string',
    (error: unknown) => (error instanceof ApiError || error instanceof ConnectionError ? false : Promise.reject(error)),
  );
}

/** Asks the server what it is. That takes one request, or two for EDA alone, and needs no login. */
export async function discover(transport: Transport, host: string, prefix: string | undefined): Promise<Roots> {
  const url = serverUrl(host, '/api/');
  const index = await transport.send('GET', url, { optional: true }).then(
    ({ body }) => body,
    (error: unknown) => {
      // Some proxies guard or hide the index and pass the API itself.
      if (hasStatus(error, 401, 403)) return { current_version: '/api/v2/' };
      if (!hasStatus(error, 404)) throw error;
    },
  );
  const given = prefix && `/${prefix}/v2/`.replace(/\/+/g, '/').replace(/\/v2\/v2\/$/, '/v2/');
  const controller = given || (rootAt(index, 'v2/', 'apis', 'controller') ?? rootAt(index, '', 'current_version'));
  const services = mapValues((dig(index, 'apis') ?? {}) as Fields, (_, name) => rootAt(index, 'v1/', 'apis', name));
  if (controller) return { controller, gateway: services.gateway, services: { ...services, controller } };
  if (index === undefined && (await isEda(transport, host))) services.eda = EDA;
  if (services.eda) return { controller: services.eda, gateway: services.gateway, services };
  const found = dig(index, 'apis') ? 'an AAP gateway that has no controller' : 'not the API of AWX, Tower or AAP';
  throw new ConnectionError(`${url} is ${found}. Check the host setting, including any path prefix.`);
}
