import { addAbortSignal } from 'node:stream';
import { InputError, InterruptedError } from '../base/errors.ts';
import { decodeText, readText, STDIN, sizeGuard } from '../base/files.ts';
import { Reference } from '../base/references.ts';
import { type Fields, isMap, mapLeaves } from '../base/values.ts';
import { Vaulted } from '../base/vault.ts';
import { parseYamlOrVault, Unsafe } from '../base/yaml.ts';
import type { Context } from './context.ts';
import type { Io } from './io.ts';

async function readStdin({ stdin, signal }: Io): Promise<string> {
  const guard = sizeGuard(STDIN);
  const pieces: Buffer[] = [];
  try {
    for await (const piece of addAbortSignal(signal, stdin)) {
      guard(piece);
      pieces.push(piece);
    }
  } catch (error) {
    throw signal.aborted ? new InterruptedError() : error;
  }
  return decodeText(Buffer.concat(pieces), STDIN);
}

/** The options in the file of `--args`, with their lines. */
export async function readArgs(given: string, context: Context): Promise<Fields> {
  const file = given === '-' ? STDIN : context.path(given);
  const text = given === '-' ? await context.progress.pausedFor(() => readStdin(context.io)) : readText(file);
  const args = parseYamlOrVault(text, file, await context.reading());
  if (!isMap(args)) throw new InputError('must hold a map of options, such as "name: Ops".', { file });
  return args;
}

/** With vault values decrypted. Nothing is a template here, so `!unsafe` has nothing to guard. */
export function opened(value: unknown): unknown {
  return mapLeaves(value, (leaf) => {
    if (leaf instanceof Reference) return leaf.withArgs(leaf.args.map(opened));
    if (leaf instanceof Unsafe) return opened(leaf.value);
    return leaf instanceof Vaulted ? leaf.reveal() : leaf;
  });
}
