#!/usr/bin/env node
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

// V8's defaults suit a program that runs for hours. docs/speed.md has what each of these flags saves.
const V8_FLAGS = [
  // V8 would optimise undici's WebAssembly parser in the background, and the process could not exit until that is done.
  // These two flags only work together.
  '--no-wasm-dynamic-tiering --no-wasm-tier-up',
  // Collect garbage when the heap has grown by half, and not only when it has grown fourfold.
  '--heap-growing-percent=50',
  // Node 20 optimises functions so early that most runs end before the work pays. Later versions lack this flag.
  process.version.startsWith('v20.') ? '--interrupt-budget=500000' : '',
];
setFlagsFromString(V8_FLAGS.join(' '));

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
