import { NoServiceError } from '../../base/errors.ts';
import type { Method, Reply, RequestOptions, Send } from '../types.ts';

/** A path of another service, or of the server itself. */
const NOT_THE_CONTROLLERS = /^(\/|https?:|[a-z_]+:)/i;

/** On a server that has EDA and no controller, the organizations and the login are EDA's own. */
export function withoutController(send: Send, host: string): Send {
  return async <T>(method: Method, path: string, options?: RequestOptions<T>): Promise<Reply<T>> => {
    if (NOT_THE_CONTROLLERS.test(path)) return send(method, path, options);
    if (/^organizations(\/\d+)?\/?$/.test(path)) return send(method, `eda:${path}`, options);
    // EDA has nothing that identifies an installation, so this gives no `install_uuid`.
    if (path === 'ping') return send(method, 'eda:status', options);
    if (path !== 'me') throw new NoServiceError(`${host} has no controller service.`);
    const { status, body } = await send('GET', 'eda:users/me');
    return { status, body: { count: 1, next: null, results: [body] } as T };
  };
}
