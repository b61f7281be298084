import type { TowerError } from '../base/errors.ts';
import type { Answer, Outgoing } from './exchange.ts';
import { isRead } from './types.ts';

/** Tries in all for a fault that is likely to pass. */
export const PERSISTENT = 7;
/** For one that is slow to show, or more likely a wrong setting. */
export const BRIEF = 3;

/** A failed attempt, and what may be done about it. */
export interface Fault {
  error: TowerError;
  /** How many attempts in all it is worth. */
  tries: number;
  /** The server may have carried the request out. */
  uncertain: boolean;
  /** Milliseconds that the server asked us to wait. */
  retryAfter?: number | undefined;
}

const CHECK_HOST = 'Check the host setting';

/** Matched against an error's code and message; the first that fits counts. */
const CAUSES: readonly [pattern: RegExp, tries: number, cause: string][] = [
  [/ECONNREFUSED/, PERSISTENT, `the connection was refused. ${CHECK_HOST}, and that the server is running`],
  [/ENOTFOUND/, 1, `the host name is unknown. ${CHECK_HOST}`],
  [/EAI_AGAIN/, BRIEF, `the host name could not be looked up. ${CHECK_HOST} and the network`],
  [/EHOSTUNREACH|ENETUNREACH/, PERSISTENT, `the host is unreachable. ${CHECK_HOST} and the network`],
  [/CONNECT_TIMEOUT|ETIMEDOUT/, BRIEF, `the connection timed out. ${CHECK_HOST} and the network`],
  [/(HEADERS|BODY)_TIMEOUT/, BRIEF, 'the reply timed out. If the server is only slow, raise request_timeout'],
  [/Proxy (response \(407|Authentication)/, 1, 'the proxy wants a login (HTTP 407). Put it in the proxy URL'],
  [/Proxy response \(50[234]/, BRIEF, `the proxy could not reach the server. ${CHECK_HOST} and NO_PROXY`],
  [/Proxy response/, 1, `the proxy refused the connection. ${CHECK_HOST} and NO_PROXY`],
  [
    /WRONG_VERSION_NUMBER|PACKET_LENGTH/,
    1,
    'the server does not speak TLS. For plain HTTP, start the host with http://',
  ],
  [
    /ALERT_(CERTIFICATE|BAD_CERTIFICATE|UNKNOWN_CA|HANDSHAKE_FAILURE)/,
    1,
    'the server ended the TLS handshake. If it wants a client certificate, check client_cert and client_key',
  ],
  [/ALTNAME_INVALID/, 1, "the server's TLS certificate is for another name. Use that name as the host"],
  [/CERT_(HAS_EXPIRED|NOT_YET)/, 1, "the server's TLS certificate has expired or is not valid yet"],
  [
    /SELF_SIGNED|UNABLE_TO_(VERIFY|GET_ISSUER)|CERT_(UNTRUSTED|SIGNATURE)/,
    1,
    "the server's TLS certificate is not trusted. Set certificate to the file of its authority, or turn the check " +
      'off with verify_ssl (validate_certs) false',
  ],
  [
    /ECONNRESET|ECONNABORTED|EPIPE|UND_ERR_SOCKET|UND_ERR_PRX_CONN|CONTENT_LENGTH_MISMATCH|Invalid EOF/,
    PERSISTENT,
    'the connection was closed before the reply was complete',
  ],
  [/HTTPParserError/, 1, `what answered does not speak HTTP. ${CHECK_HOST}`],
];

/** Names a network error's cause and its fix. */
export function diagnose(error: NodeJS.ErrnoException): { cause: string; tries: number } {
  const text = `${error.name} ${error.code} ${error.message}`;
  const [, tries = 1, cause = error.message] = CAUSES.find(([pattern]) => pattern.test(text)) ?? [];
  return { cause, tries };
}

function retryAfter(header: string | undefined): number | undefined {
  if (!header) return undefined;
  const wait = /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return wait > 0 ? wait : undefined;
}

export function faultOfStatus(error: TowerError, { method, url }: Outgoing, { status, headers, text }: Answer): Fault {
  // A 503 is a refusal, except from Envoy (the AAP gateway), which also gives it for a connection that broke midway.
  const broke = status === 503 && /reset reason: (?!.*(connection (failure|timeout)|overflow))/.test(text);
  // AWX makes a user's profile when it is first read, and refuses the slower of two reads that do so at once.
  const raced = status === 400 && text.includes('main_profile_user_id_key');
  // Behind a gateway, every request stores the memberships of its user, and two that do so at once can deadlock.
  const mayDeadlock = isRead(method) && url.pathname.includes('/api/controller/');
  // AWX fails a deletion, and deletes nothing, when something that depends on the object vanishes at that moment.
  // That happens to a project while an inventory that it filled is being deleted in the background.
  const collided = status === 500 && (mayDeadlock || method === 'DELETE');
  return {
    error,
    tries: [429, 502, 503, 504].includes(status) || raced ? PERSISTENT : collided ? BRIEF : 1,
    uncertain: status === 502 || status === 504 || broke,
    retryAfter: retryAfter(headers['retry-after']),
  };
}
