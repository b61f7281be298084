import type { Location, Problem } from '../base/errors.ts';
import type { Fields } from '../base/values.ts';
import type { Action } from './actions/action.ts';
import type { Service } from './names.ts';
import type { Layer } from './variables.ts';

export interface Role {
  name: string;
  /** Absent for a role that is built in. */
  path?: string | undefined;
  /** Those of its dependencies first, then its own. */
  defaults: Fields[];
  vars: Fields[];
}

/** What a task takes over from the play, roles, imports and blocks around it. Lists are outermost first. */
export interface Scope {
  play: Play;
  /** The keywords of which the innermost counts, as written. */
  settings: Fields;
  conditions: readonly { when: unknown; location: Location }[];
  tags: readonly string[];
  environments: readonly unknown[];
  /** `module_defaults`, by the action or group that they are for. */
  defaults: ReadonlyMap<Action | Service, unknown>;
  collections: readonly string[];
  vars: readonly Fields[];
  /** The parameters of roles and includes, which beat facts. */
  params: readonly Layer[];
  roles: readonly Role[];
  /** The files that led here. */
  files: readonly string[];
  /** Those of them that were imported since the last include. */
  imported: readonly string[];
  /** A failure here goes to a `rescue`. */
  rescued: boolean;
  /** Tags do not apply to handlers, or to what they include. */
  inHandler: boolean;
}

/** An action, with its options as written: defaults first, each a map or a template that gives one. */
export interface Call {
  action: Action;
  layers: unknown[];
}

export interface TaskStep {
  kind: 'task';
  /** The task as written. */
  entry: Fields;
  /** With the task's own keywords. */
  scope: Scope;
  /** Without them, which is what an included task takes over. */
  outer: Scope;
  location: Location;
  actionName: string;
  /** What follows the action's name. */
  inline: unknown[];
  /** Absent if the name is a template, or unknown. */
  call: Call | undefined;
  loop?: { lookup: string | undefined; terms: unknown } | undefined;
  /** Mistakes that were only warned of, and fail the task if it runs. */
  problems: Problem[];
}

export interface BlockStep {
  kind: 'block';
  block: Step[];
  rescue: Step[];
  always: Step[];
  /** For a role: what makes two uses the same one, and whether it may run again. */
  role?: { key: string; repeats: boolean };
}

export type Step = TaskStep | BlockStep;

export interface Play {
  entry: Fields;
  location: Location;
  /** `playbook_dir` */
  directory: string;
  vars: Fields[];
  /** What `vars_files` give before the run, for the names of imports. */
  earlyVars: Fields[];
  /** The roles whose defaults and variables the whole play sees. */
  roles: Role[];
  handlers: TaskStep[];
  /** Handlers run after each. */
  sections: Step[][];
  tags: readonly string[];
  /** The file was a list of tasks. */
  bare: boolean;
}

export function blockOf(block: Step[], more: Partial<BlockStep> = {}): BlockStep {
  return { kind: 'block', block, rescue: [], always: [], ...more };
}

export function tasksOf(steps: readonly Step[]): TaskStep[] {
  return steps.flatMap((step) =>
    step.kind === 'task' ? step : [step.block, step.rescue, step.always].flatMap(tasksOf),
  );
}

/** A task's name as written, after that of its role. */
export function taskName({ entry, actionName, scope }: TaskStep): string {
  return [scope.roles.at(-1)?.name ?? [], entry.name ?? actionName].flat().join(' : ');
}

/** A keyword that takes one value or a list of them. */
export function listOf(value: unknown): unknown[] {
  return [value ?? []].flat();
}
