#!/usr/bin/env node
import { subscribe } from 'node:diagnostics_channel';
import { homedir } from 'node:os';
import { setFlagsFromString } from 'node:v8';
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

// V8 would spend as long optimising undici's WebAssembly parser as the whole start-up takes, and the exit waits for it.
// Not set earlier, since a changed flag makes Node compile its own modules anew.
subscribe('undici:client:beforeConnect', () => setFlagsFromString('--no-wasm-dynamic-tiering --no-wasm-tier-up'));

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
