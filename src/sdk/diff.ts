import type { Runner } from '../core/index.ts';
import type { Change } from '../diff/index.ts';
import { compareServers } from '../estate/compare/index.ts';
import { decodeOptions, p } from '../params/index.ts';
import { FORMATS, type Report } from '../sync/index.ts';
import { markdownOfServers } from '../sync/markdown/servers.ts';

export interface DiffOptions {
  /** The name of the one organization to compare. */
  organization?: string | undefined;
  /** `markdown` adds the key `markdown` to the report: a comment for a pull request. */
  format?: (typeof FORMATS)[number] | undefined;
}

/**
 * How two servers differ, in the shape of a plan that would turn the first into the second. A `delete` is an object
 * that only `from` has, and a `create` one that only `to` has. In a field, `before` is the value on `from`.
 */
export interface Diff extends Report {
  /** The address of the first server. */
  from: string;
  /** The address of the second server. */
  to: string;
}

export const DIFF_FLAGS = {
  organization: p.string({
    help: 'Compare only this organization, with the users and credential types that it needs.',
  }),
  format: p.choice(FORMATS, { help: 'How to print the result. markdown is a comment for a pull request.' }),
};

/** Compares the servers of two runners. It only reads them. */
export async function diff(first: Runner, second: Runner, options: DiffOptions = {}): Promise<Diff> {
  const { organization, format } = decodeOptions(DIFF_FLAGS, { ...options });
  const { hosts, compared, ...found } = await compareServers([first, second], organization);
  const redact = <T>(value: T): T => first.secrets.redact(second.secrets.redact(value));
  // A secret such as `create` must not spoil the words that programs go by.
  const changes = found.changes.map((change) => ({ ...redact(change), action: change.action, type: change.type }));
  const count = (action: Change['action']): number => changes.filter((change) => change.action === action).length;
  const report: Diff = {
    from: redact(hosts[0]),
    to: redact(hosts[1]),
    changed: changes.length > 0,
    counts: { ok: compared, changed: changes.length, failed: 0, skipped: 0 },
    objects: { create: count('create'), update: count('update'), delete: count('delete'), run: 0 },
    changes,
    failures: [],
    skips: [],
    unchecked: redact(found.unchecked),
    undeclared: [],
    warnings: redact(found.warnings),
  };
  return format === 'markdown' ? { ...report, markdown: markdownOfServers(report, report.from, report.to) } : report;
}
