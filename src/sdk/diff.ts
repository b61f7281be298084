import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { modules as bundled } from '../../modules/index.ts';
import { InputError } from '../base/errors.ts';
import { Secrets } from '../base/secrets.ts';
import { type Fields, isMap } from '../base/values.ts';
import { connectionIn, connectionOf, KEYS, type Settings, withoutSettings } from '../config/index.ts';
import { type Module, type Modules, Runner, withOwnModules } from '../core/index.ts';
import type { Change } from '../diff/index.ts';
import { compareServers } from '../estate/compare/index.ts';
import { decodeOptions, p } from '../params/index.ts';
import { FORMATS, type Report } from '../sync/index.ts';
import { markdownOfServers } from '../sync/markdown/servers.ts';
import type { ConnectOptions } from './options.ts';
import { refuseUnknown } from './refuse-unknown.ts';

/** The path of a config file, or the settings that one would hold. Nothing else says where to connect or as whom. */
type Server = string | (Pick<Settings, 'host'> & { [K in keyof Settings]?: Settings[K] | undefined });

interface Scope {
  /** The name of the one organization to compare. */
  organization?: string | undefined;
  /** `markdown` adds the key `markdown` to the report: a comment for a pull request. */
  format?: (typeof FORMATS)[number] | undefined;
}

const BEHAVIOUR = ['env', 'cwd', 'signal', 'dispatcher', 'concurrency', 'log', 'warn'] as const;

export interface DiffOptions extends Scope, Pick<ConnectOptions, (typeof BEHAVIOUR)[number]> {
  from: Server;
  to: Server;
  /** Your own modules. The objects of those that `defineResource` made are compared too. */
  modules?: Modules | undefined;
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
  format: p.choice(FORMATS, { help: 'How to print the result. Use markdown for a comment on a pull request.' }),
};

/** Compares the servers of two runners, which have the same modules and share their `secrets`. */
export async function diffOn(first: Runner, second: Runner, { organization, format }: Scope): Promise<Diff> {
  const { hosts, compared, ...found } = await compareServers([first, second], organization);
  const redact = <T>(value: T): T => first.secrets.redact(value);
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

/** How two servers differ, by the names of their objects. It only reads them, and logs out of both. */
export async function diff(options: DiffOptions): Promise<Diff> {
  refuseUnknown(options, ['from', 'to', 'modules', ...Object.keys(DIFF_FLAGS), ...BEHAVIOUR]);
  const { from, to, organization, format, modules, env = process.env, cwd = process.cwd(), ...behaviour } = options;
  const scope = decodeOptions(DIFF_FLAGS, { organization, format });
  const home = env.HOME || homedir();
  const connectionTo = (server: Server, name: string): Fields => {
    if (typeof server === 'string') return connectionIn(resolve(cwd, server), home, behaviour.warn ?? ((): void => {}));
    if (!isMap(server))
      throw new InputError([
        { path: [name], message: 'give the path of a config file, or settings such as { host }.' },
      ]);
    refuseUnknown(server, KEYS);
    return connectionOf(server, { path: [name] });
  };
  const shared = {
    ...{ ...behaviour, cwd, home, env: withoutSettings(env) },
    modules: withOwnModules<Module>(bundled, modules),
    secrets: new Secrets(),
  };
  const first = new Runner({ ...shared, connection: connectionTo(from, 'from') });
  const second = new Runner({ ...shared, connection: connectionTo(to, 'to') });
  return diffOn(first, second, scope).finally(() => Promise.all([first.close(), second.close()]));
}
