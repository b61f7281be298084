#!/usr/bin/env node
import { homedir } from 'node:os';
import { EXIT } from './exit.ts';
import { main } from './main.ts';

const interrupt = new AbortController();

// The first signal lets writes in flight finish and the token be revoked. The second does not wait.
for (const signal of ['SIGINT', 'SIGTERM']) {
  process.on(signal, () => (interrupt.signal.aborted ? process.exit(EXIT.interrupted) : interrupt.abort()));
}

// A reader that has seen enough, such as `head`, must not leave a run half done.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });
}

process.exitCode = await main(process.argv.slice(2), {
  get stdin(): NodeJS.ReadStream {
    return process.stdin;
  },
  stdout: process.stdout,
  stderr: process.stderr,
  env: process.env,
  cwd: process.cwd(),
  home: homedir(),
  signal: interrupt.signal,
});
