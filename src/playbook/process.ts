import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, fstatSync, mkdtempSync, openSync, readSync, rmSync, writeFileSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { TaskError } from '../base/errors.ts';
import type { Environment } from './search.ts';

const MAX_OUTPUT_BYTES = 32 * 2 ** 20;
/** How long a program may take to tidy up when it is stopped. */
const GRACE_MS = 1000;

export interface ProcessOptions {
  cwd: string;
  env: Environment;
  stdin?: string | undefined;
  signal?: AbortSignal | undefined;
  /** The run may end before it does. */
  detached?: boolean | undefined;
}

function readAll(descriptor: number): string {
  const bytes = Buffer.alloc(fstatSync(descriptor).size);
  readSync(descriptor, bytes, 0, bytes.length, 0);
  return bytes.toString();
}

/** Stops a program and its children, also if it ignores being asked. */
async function stop(child: ChildProcess): Promise<void> {
  for (const signal of ['SIGTERM', 'SIGKILL']) {
    if (!child.pid || child.exitCode !== null || child.signalCode) return;
    child.ref();
    process.kill(-child.pid, signal);
    await Promise.race([once(child, 'exit'), setTimeout(GRACE_MS, undefined, { ref: false })]);
  }
}

/**
 * Runs a program to its end. Its streams are nameless files rather than pipes, so that it can outlive the run, and a
 * daemon that it leaves behind holds nothing up. It leads a process group, so that stopping it stops its children.
 */
export async function runProcess(
  [program = '', ...args]: readonly string[],
  { cwd, env, stdin = '', signal, detached }: ProcessOptions,
): Promise<{ rc: number; stdout: string; stderr: string }> {
  signal?.throwIfAborted();
  const folder = mkdtempSync(join(tmpdir(), 'towerkit-'));
  writeFileSync(join(folder, 'in'), stdin);
  const stdio = [
    openSync(join(folder, 'in'), 'r'),
    ...['out', 'err'].map((name) => openSync(join(folder, name), 'a+')),
  ];
  const [, out = 0, err = 0] = stdio;
  rmSync(folder, { recursive: true });
  const child = spawn(program, args, { cwd, env, stdio, detached: true });
  if (detached) child.unref();
  try {
    const exit = once(child, 'exit', { signal });
    for (let ended = false; !ended; ) {
      ended = Boolean(await Promise.race([exit, setTimeout(100, false, { ref: false })]));
      if (fstatSync(out).size + fstatSync(err).size > MAX_OUTPUT_BYTES)
        throw new TaskError(`The command's output is over the limit of ${MAX_OUTPUT_BYTES / 2 ** 20} MB.`);
    }
    const rc = child.exitCode ?? -constants.signals[child.signalCode ?? 'SIGKILL'];
    return { rc, stdout: readAll(out), stderr: readAll(err) };
  } catch (error) {
    await stop(child);
    throw signal?.aborted ? signal.reason : error;
  } finally {
    for (const descriptor of stdio) closeSync(descriptor);
  }
}
