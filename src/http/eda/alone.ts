import { NoServiceError } from '../../base/errors.ts';
import { dig } from '../../base/paths.ts';
import { isMap } from '../../base/values.ts';
import type { Method, Reply, RequestOptions, Send } from '../types.ts';

/** A path of another service, or of the server itself. */
const NOT_THE_CONTROLLERS = /^(\/|https?:|[a-z_]+:)/i;

/** The fields that only a controller's organizations have, at their defaults. */
const CONTROLLER_FIELDS = { max_hosts: 0, default_environment: null };

function pageOf<T>(results: unknown[]): Reply<T> {
  return { status: 200, body: { count: results.length, next: null, results } as T };
}

/** On a server that has EDA and no controller, the organizations and the login are EDA's own. */
export function withoutController(send: Send, host: string): Send {
  return async <T>(method: Method, path: string, options?: RequestOptions<T>): Promise<Reply<T>> => {
    if (NOT_THE_CONTROLLERS.test(path)) return send(method, path, options);
    if (/^organizations(\/\d+)?\/?$/.test(path)) {
      // EDA would take these fields and ignore them.
      const given = Object.keys(CONTROLLER_FIELDS).find((field) => dig(options?.body, field));
      if (given) throw new NoServiceError(`${host} has no controller service, so an organization has no ${given}.`);
      const reply = await send(method, `eda:${path}`, options);
      const rows = [dig(reply.body, 'results') ?? reply.body].flat();
      for (const row of rows.filter(isMap)) if (row.id) Object.assign(row, CONTROLLER_FIELDS);
      return reply;
    }
    // An organization holds nothing of a controller's here, such as instance groups.
    if (method === 'GET' && /^organizations\/\d+\/\w+\/?$/.test(path)) return pageOf([]);
    // EDA has nothing that identifies an installation, so this gives no `install_uuid`.
    if (path === 'ping') return send(method, 'eda:status', options);
    if (path !== 'me') throw new NoServiceError(`${host} has no controller service.`);
    return pageOf([(await send('GET', 'eda:users/me')).body]);
  };
}
