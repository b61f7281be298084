#!/usr/bin/env node
import { subscribe } from 'node:diagnostics_channel';
import { homedir } from 'node:os';
import { setFlagsFromString } from 'node:v8';
import { EXIT } from './exit.ts';
import { main } from './main.ts';
import { shareOwnPackage } from './own-package.ts';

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

// V8 optimises undici's WebAssembly parser in the background, and the process cannot exit until that is done. These two
// flags, which only work together, turn it off and save a third of a short command's time (see docs/speed.md).
// They are set as late as possible, because after a flag changes Node compiles its own modules anew.
// The third flag has V8 collect garbage when the heap has grown by half, and not only when it has grown fourfold.
subscribe('undici:client:beforeConnect', () =>
  setFlagsFromString('--no-wasm-dynamic-tiering --no-wasm-tier-up --heap-growing-percent=50'),
);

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
  beforePlugins: shareOwnPackage,
});
