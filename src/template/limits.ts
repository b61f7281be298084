import { type Context, createContext, Script } from 'node:vm';
import { LimitError } from './errors.ts';

const MAX_STEPS = 10_000_000;
export const MAX_ITEMS = 1_000_000;
const MAX_TEXT = 32 * 2 ** 20;
const MAX_DEPTH = 200;
export const MAX_TOKENS = 500_000;
export const MAX_DIGITS = 4300;
const MAX_MATCH_MS = 2000;
const STEPS_PER_MATCH_MS = 1000;
const CHARACTERS_PER_STEP = 16;

export function overLimit(what: string, limit: number, unit: string): never {
  throw new LimitError(`${what} is over the limit of ${limit.toLocaleString('en-US')} ${unit}.`);
}

export function checkDepth(depth: number, what: string): void {
  if (depth > MAX_DEPTH) overLimit(`the nesting of ${what}`, MAX_DEPTH, 'levels');
}

/** The meter of the synchronous call under way. Such calls cannot interleave, so filters need not pass it along. */
let running: Meter | undefined;

/** Counts work. Whatever takes time or memory spends steps, so one limit bounds both. */
export class Meter {
  #spent = 0;

  constructor(readonly what = "the template's work") {}

  spend(steps: number): void {
    this.#spent += steps;
    if (this.#spent > MAX_STEPS) overLimit(this.what, MAX_STEPS, 'steps');
  }

  /** Runs synchronous work, and charges it here. */
  run<T>(work: () => T): T {
    const outer = running;
    running = this;
    try {
      return work();
    } finally {
      running = outer;
    }
  }
}

export function spend(steps: number): void {
  running?.spend(steps);
}

/** To call before making, or reading through, a text of this length. */
export function spendText(length: number): void {
  if (length > MAX_TEXT) overLimit('a text', MAX_TEXT, 'characters');
  spend(Math.max(length, 0) / CHARACTERS_PER_STEP);
}

/** To call before making a list of this length. */
export function spendItems(length: number, stepsEach = 1): void {
  if (length > MAX_ITEMS) overLimit('a list', MAX_ITEMS, 'items');
  spend(Math.max(length, 0) * stepsEach);
}

export function repeat(text: string, count: number): string {
  spendText(text.length * count);
  return text.repeat(Math.max(count, 0));
}

export function join(parts: readonly string[], separator = ''): string {
  spendText(parts.reduce((sum, part) => sum + part.length + separator.length, 0));
  return parts.join(separator);
}

/** A value that contains itself, or is nested without end, shows as a full stack in whatever walks it. */
export function explainOverflow(error: unknown): unknown {
  const overflow = (error as Partial<Error> | undefined)?.message === 'Maximum call stack size exceeded';
  return overflow ? new LimitError('a value contains itself, or is nested too deeply.') : error;
}

let timer: { context: Context; script: Script } | undefined;

/** Runs a regular expression, whose steps cannot be counted. Only `vm` can interrupt one, at a cost worth avoiding. */
export function timeMatch<T>(mayRunAway: boolean, work: () => T): T {
  const timed = (): T => {
    const start = performance.now();
    const result = work();
    spend((performance.now() - start) * STEPS_PER_MATCH_MS);
    return result;
  };
  if (!mayRunAway) return timed();
  spend(50);
  timer ??= { context: createContext(), script: new Script('work()') };
  timer.context.work = timed;
  try {
    return timer.script.runInContext(timer.context, { timeout: MAX_MATCH_MS }) as T;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    return overLimit('matching a regular expression', MAX_MATCH_MS / 1000, 'seconds');
  }
}
