import { resolve } from 'node:path';
import type { Fields } from '../base/values.ts';
import type { Runner } from '../core/index.ts';
import { decodeOptions, p } from '../params/index.ts';
import { FORMATS, failureOf, type Report, refuseTooMany, reportOf, writePlan } from '../sync/index.ts';
import { carryOut, makePlan, type Planned } from './planning.ts';
import { type ConfigSource, sourceOf } from './source.ts';

export type { ConfigSource };

interface SharedOptions {
  /**
   * Also delete objects that are not in the files. This covers only the organizations and the kinds of object that the
   * files list.
   */
  prune?: boolean | undefined;
  /**
   * Make the server match the files exactly: reset the options that they leave out, and delete objects of every kind
   * that they do not list. Organizations and a few others are only reported.
   */
  exact?: boolean | undefined;
  /** Work only in this organization. Items that name no organization belong to it. */
  organization?: string | undefined;
  /** Keep to these objects, each as `TYPE/NAME`, and what they need. */
  only?: string | readonly string[] | undefined;
  /** Rewrite these secrets, each as `TYPE/NAME` or `TYPE/NAME:KEY`, despite `update_secrets: false`. */
  rotate?: string | readonly string[] | undefined;
  /**
   * Fail, before any change, if more objects than this would be deleted. Those that are deleted with another count too,
   * such as the hosts of an inventory.
   */
  max_deletes?: number | undefined;
  /** Files and folders whose items are merged into those of the same identity. A later one wins. */
  overlay?: string | readonly string[] | undefined;
  /** Variables that win over those of the files. */
  extra_vars?: Fields | undefined;
  vault_password?: string | readonly string[] | undefined;
  /** `markdown` adds the key `markdown` to the report: a comment for a pull request. */
  format?: (typeof FORMATS)[number] | undefined;
}

export interface PlanOptions extends SharedOptions {
  /** A file to save the plan in, for `apply` with `plan`. */
  out?: string | undefined;
  /** Plan although secrets are unset. */
  no_secrets?: boolean | undefined;
}

export interface ApplyOptions extends SharedOptions {
  /** Sees a plan that has changes. Unless it gives true, nothing is written and the plan is the result. */
  confirm?: ((plan: Report) => boolean | Promise<boolean>) | undefined;
  /** A saved plan. If planning again gives other operations, a `StalePlanError` is thrown. */
  plan?: string | undefined;
  /** A file to write before the first change. Applying it takes the changes back. */
  undo_file?: string | undefined;
}

const SHARED = [
  'prune',
  'exact',
  'organization',
  'only',
  'rotate',
  'max_deletes',
  'overlay',
  'extra_vars',
  'vault_password',
  'format',
];
export const PLAN_OPTIONS = [...SHARED, 'out', 'no_secrets'];
export const APPLY_OPTIONS = [...SHARED, 'confirm', 'plan', 'undo_file'];

function planned(runner: Runner, source: ConfigSource, options: PlanOptions & ApplyOptions): Promise<Planned> {
  const { no_secrets, only, rotate } = options;
  const { paths, overlays, given, reading, top, locate } = sourceOf(runner, source, options);
  const extra_vars = Object.keys({ ...given, ...options.extra_vars });
  const warnings: string[] = [];
  const { format } = decodeOptions({ format: p.choice(FORMATS, { help: '' }) }, { format: options.format });
  return makePlan(runner, {
    ...{ paths, overlays, given, top, locate, extra_vars, format, warnings, no_secrets, saved: options.plan },
    // One text is one selector, although a name may hold a comma.
    flags: { ...options, only: only && [only].flat(), rotate: rotate && [rotate].flat() },
    reading: { ...reading, warn: (message) => warnings.push(message) },
  });
}

/** Plans, and applies if `confirm` agrees. An apply that does not finish throws, with its report as the `result`. */
export async function converge(
  runner: Runner,
  source: ConfigSource,
  options: PlanOptions & ApplyOptions,
): Promise<Report> {
  const { confirm, out, undo_file } = options;
  const { cwd } = runner.options;
  const made = await planned(runner, source, options);
  const { report, recipe } = made;
  refuseTooMany(report, recipe.flags.max_deletes);
  if (out !== undefined) writePlan(resolve(cwd, out), made.plan, recipe);
  if (report.changed ? confirm && (await confirm(report)) !== true : undo_file === undefined) return report;
  const done = await carryOut(runner, made, undo_file && resolve(cwd, undo_file));
  const failure = failureOf(done);
  const result = made.commented(reportOf(done), true);
  if (failure) throw Object.assign(failure, { result: { ...result } });
  return result;
}
