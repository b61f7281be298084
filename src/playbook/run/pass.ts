import type { ActionContext, PlayControl } from '../actions/context.ts';
import type { Step, TaskStep } from '../model.ts';
import type { Handlers } from './handlers.ts';
import type { Host } from './host.ts';
import type { PlayVariables } from './play-variables.ts';
import type { Run } from './state.ts';

/** What a running task needs from its play. */
export interface RunningPlay extends PlayControl {
  readonly run: Run;
  readonly variables: PlayVariables;
  readonly handlers: Handlers;
  /** Runs steps on hosts, and gives the hosts that failed. */
  runSteps(steps: readonly Step[], hosts: readonly Host[]): Promise<Host[]>;
  /** Records that a task was not skipped, because a role counts as run only once one of its tasks has. */
  noteWork(host: Host): void;
}

/** A task for one host and one item of its loop, before its keywords are read. */
export interface Pass extends Pick<ActionContext, 'host' | 'variables' | 'loopVars' | 'follow'> {
  run: Run;
  play: RunningPlay;
  step: TaskStep;
}
