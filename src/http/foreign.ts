import { dig } from '../base/paths.ts';
import type { Answer, Outgoing } from './exchange.ts';
import { isRead } from './types.ts';

/** The only writes that AWX answers with an empty 200 or 201. Its other empty replies are 202 or 204. */
const ANSWERED_EMPTY = /\/(survey_spec|callback)\/$/;

/** The gateway marks only the replies of its views. For a path that has none, it gives Django's own page. */
const DJANGO_404 = 'The requested resource was not found on this server.';

/** Each service behind a gateway has headers of its own. The controller is counted with the index, `/api/`. */
function serviceOf({ pathname }: URL): string {
  return /\/api\/(?!controller\/)([a-z_]+)\/v\d/.exec(pathname)?.[1] ?? '';
}

/**
 * Recognises a success or a 404 that came from something in front of the server, such as an ingress with no backend.
 * The body is not enough for that, because AWX itself answers an unknown endpoint with an HTML 404. But AWX puts
 * `X-API-*` headers on every reply, so a reply that lacks them is suspect once they have been seen.
 */
export class ForeignReplies {
  readonly #marking = new Set<string>();

  /** `json` is the parsed body, or undefined if it is not JSON. */
  isForeign({ method, url }: Outgoing, { status, headers, text }: Answer, json: unknown): boolean {
    const marked = Object.keys(headers).some((name) => name.startsWith('x-api-'));
    if (marked) this.#marking.add(serviceOf(url));
    const suspect = !marked && this.#marking.has(serviceOf(url));
    if (status === 404 && serviceOf(url) && text.includes(DJANGO_404)) return false;
    if (status >= 400) return suspect && status === 404 && dig(json, 'detail') === undefined;
    if (isRead(method)) return suspect && json === undefined;
    if (suspect) return dig(json, 'id') === undefined;
    return text === '' && status <= 201 && !ANSWERED_EMPTY.test(url.pathname);
  }
}
