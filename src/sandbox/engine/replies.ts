import { isEmpty } from '../../base/values.ts';
import type { Reply } from './schema.ts';

/** Thrown from any depth to answer a request with an error. */
export class Refusal extends Error {
  constructor(readonly reply: Reply) {
    super(JSON.stringify(reply.body));
  }
}

export const ok = (body?: unknown, status = 200): Reply => ({ status, body });

export function typed(status: number, type: string, body: string): Reply {
  return { status, body, headers: { 'content-type': `${type}; charset=utf-8` } };
}

export function refuse(body: unknown, status = 400): never {
  throw new Refusal({ status, body });
}

export function invalid(field: string, message: string): never {
  refuse({ [field]: [message] });
}

export function refuseAny(errors: Record<string, unknown>): void {
  if (!isEmpty(errors)) refuse(errors);
}

export function forbid(detail = 'This user may not do that.'): never {
  refuse({ detail }, 403);
}

export function missing(what: string): never {
  refuse({ detail: `There is no such ${what.replaceAll('_', ' ')}.` }, 404);
}

export function noSuchPage(): never {
  throw new Refusal(typed(404, 'text/html', '<h1>Not Found</h1>'));
}

/** For requests on which AWX itself breaks. `reason` goes into HTML, so it must not hold the client's text. */
export function crash(reason: string): never {
  throw new Refusal(typed(500, 'text/html', `<h1>Server Error</h1><p>AWX fails in this way on ${reason}.</p>`));
}

export function notSimulated(what: string): never {
  refuse({ detail: `The towerkit sandbox does not simulate ${what}.` }, 501);
}
