import type { Readable, Writable } from 'node:stream';

export type Sink = Writable & { isTTY?: boolean; columns?: number };

/** All that the command line knows of its process. */
export interface Io {
  readonly stdin: Readable & { isTTY?: boolean };
  stdout: Sink;
  stderr: Sink;
  env: Record<string, string | undefined>;
  cwd: string;
  home: string;
  /** Aborted by the first SIGINT or SIGTERM. */
  signal: AbortSignal;
  /** Prepares the process for importing plugins. */
  beforePlugins?(): void;
}
