import type { Fields } from '../../base/values.ts';
import type { Row, Store } from '../engine/schema.ts';
import { finish, isActive, STEP_MS } from './lifecycle.ts';
import { emit } from './output.ts';

export const NO_SUCH = 'no-such';
const NEVER_ENDS = 'never-ends';

const COLOURS = { ok: 32, changed: 33, failed: 31 };

export function coloured(outcome: keyof typeof COLOURS, line: string): string {
  return `\u001b[0;${COLOURS[outcome]}m${line}\u001b[0m`;
}

/** How a simulated job goes. */
export interface Script {
  /** The job's fields in which `no-such` makes it fail and `never-ends` keeps it running. */
  inputs: readonly string[];
  /** Another reason for it to fail. */
  failure?: string | undefined;
  seconds?: number | undefined;
  begin?: () => void;
  end: (failure: string | undefined) => void;
}

export function simulate(store: Store, job: Row, { inputs, failure, seconds, begin, end }: Script): void {
  const holding = (word: string): string | undefined => inputs.find((name) => String(job[name]).includes(word));
  const absent = holding(NO_SUCH);
  const reason = absent ? `Simulated failure: ${absent} contains "${NO_SUCH}".` : failure;
  emit(store, job, 'verbose', ['Simulated by the towerkit sandbox: nothing is really run.']);
  begin?.();
  if (holding(NEVER_ENDS)) return;
  store.clock.after(seconds && seconds > 0 ? seconds * 1000 : STEP_MS, () => {
    if (!isActive(job) || !store.exists(job)) return;
    end(reason);
    finish(store, job, reason ? 'failed' : 'successful');
  });
}

/** A sync, which only reports how it ended. */
export function simulateSync(store: Store, job: Row, inputs: readonly string[], succeed: () => void): void {
  const end = (failure?: string): void => {
    if (!failure) succeed();
    const more: Fields = { failed: !!failure };
    emit(
      store,
      job,
      failure ? 'error' : 'verbose',
      [coloured(failure ? 'failed' : 'ok', failure ?? 'Up to date.')],
      more,
    );
  };
  simulate(store, job, { inputs, end });
}
