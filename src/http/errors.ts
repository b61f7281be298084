import { formatPath, TowerError } from '../base/errors.ts';
import { dig, type Path } from '../base/paths.ts';
import type { Secrets } from '../base/secrets.ts';
import { isMap } from '../base/values.ts';
import type { Method, Reply } from './types.ts';

const MAX_DETAIL = 2000;
const MAX_DEPTH = 8;

/** Keys under which AWX puts a message that is about no one field. */
const GENERAL = new Set(['detail', 'error', 'errors', 'msg', 'conflict', '__all__', 'non_field_errors']);

/** The server could not be reached, or what answered was not its API. */
export class ConnectionError extends TowerError {
  override name = 'ConnectionError';
}

/** The server refused a request. */
export class ApiError extends TowerError {
  override name = 'ApiError';
  readonly method: Method;
  readonly url: string;
  readonly status: number;
  readonly body: unknown;

  constructor(method: Method, url: string, reply: Reply, secrets: Secrets) {
    // Hidden before it is shortened, or half a secret could remain.
    const body = secrets.redact(reply.body);
    const unrouted = reply.status === 404 && typeof body === 'string' && body ? lacking(secrets.redact(url)) : '';
    const detail = unrouted + secrets.redact(describeBody(body));
    const shown = detail.length > MAX_DETAIL ? `${detail.slice(0, MAX_DETAIL)}...` : detail;
    const where = secrets.redact(url);
    super(`${method} ${where} failed with HTTP ${reply.status}${shown && ': '}${sentence(shown)}`);
    this.method = method;
    this.url = where;
    this.status = reply.status;
    this.body = body;
  }
}

export function hasStatus(error: unknown, ...statuses: number[]): error is ApiError {
  return error instanceof ApiError && statuses.includes(error.status);
}

/** A handler for `catch` that gives undefined for a reply with one of these statuses, and passes any other error on. */
export function unlessStatus(...statuses: number[]): (error: unknown) => Promise<undefined> {
  return (error) => (hasStatus(error, ...statuses) ? Promise.resolve(undefined) : Promise.reject(error));
}

/** True if the server says that an object does not exist. A page of HTML or text says nothing about the object. */
export function isGone(error: unknown): boolean {
  return hasStatus(error, 404) && (isMap(error.body) || error.body === '');
}

/** Names what a path that the server does not have stands for: `inventories/3/labels/` is "labels of inventories". */
function lacking(url: string): string {
  const steps = (/\/v\d\/([^?]+)/.exec(url)?.[1] ?? '').split('/').filter((step) => /^[a-z_-]+$/.test(step));
  const feature = steps.reverse().join(' of ').replaceAll('_', ' ');
  return `there is no such endpoint${feature && `, so this server lacks the feature "${feature}"`}; `;
}

function sentence(text: string): string {
  return /[.!?]$/.test(text) ? text : `${text}.`;
}

function fieldMessages(value: unknown, path: Path): string[] {
  if (value === null || value === undefined || value === '' || path.length > MAX_DEPTH) return [];
  if (isMap(value)) {
    return Object.entries(value).flatMap(([key, member]) =>
      fieldMessages(member, GENERAL.has(key) ? path : [...path, key]),
    );
  }
  if (Array.isArray(value) && value.some((member) => typeof member === 'object')) {
    return value.flatMap((member, index) => fieldMessages(member, [...path, index]));
  }
  const text = [value].flat().join(' ');
  return text ? [sentence(path.length ? `${formatPath(path)}: ${text}` : text)] : [];
}

/** What a reply says, in one line. */
export function describeBody(body: unknown): string {
  const jobs = dig(body, 'active_jobs');
  if (Array.isArray(jobs)) {
    const names = jobs.map((job) => `${dig(job, 'type')} ${dig(job, 'id')}`).join(', ');
    return `it is in use by running jobs (${names}). Wait for them to end, or cancel them.`;
  }
  if (typeof body !== 'string') return fieldMessages(body, []).join(' ');
  if (!/^\s*</.test(body)) return body.replace(/\s+/g, ' ').trim();
  const title = /<(?:title|h1)>([^<]{1,200})</i.exec(body)?.[1]?.replace(/\s+/g, ' ').trim();
  return `an HTML page${title ? ` ("${title}")` : ''} came instead of the API's JSON`;
}
