import { createInterface, type Interface } from 'node:readline';
import { Writable } from 'node:stream';
import { InputError, InterruptedError } from '../base/errors.ts';
import { STDIN, sizeGuard } from '../base/files.ts';
import type { Io } from './io.ts';

/** Asks questions on standard error. Answers may be typed, or piped in a line each. */
export class Prompter {
  #piped: { reader: Interface; lines: AsyncIterator<string> } | undefined;

  constructor(private readonly io: Io) {}

  async ask(question: string, hidden: boolean): Promise<string> {
    const answer = await (this.io.stdin.isTTY ? this.#typed(question, hidden) : this.#nextLine(question));
    if (this.io.signal.aborted) throw new InterruptedError();
    if (answer === undefined) throw new InputError(`Standard input ended with no answer to "${question.trim()}".`);
    return answer;
  }

  close(): void {
    this.#piped?.reader.close();
  }

  /** One reader serves all questions, since it reads ahead. */
  async #nextLine(question: string): Promise<string | undefined> {
    const { stdin, stderr, signal } = this.io;
    stderr.write(`${question}\n`);
    if (!this.#piped) {
      if (stdin.readableEnded) return undefined;
      const reader = createInterface({ input: stdin, signal, crlfDelay: Infinity });
      const guard = sizeGuard(STDIN);
      stdin.on('data', (piece: Buffer) => {
        try {
          guard(piece);
        } catch (error) {
          // The reader passes the stream's error on to whoever waits for a line.
          stdin.destroy(error as Error);
        }
      });
      this.#piped = { reader, lines: reader[Symbol.asyncIterator]() };
    }
    return (await this.#piped.lines.next()).value;
  }

  #typed(question: string, hidden: boolean): Promise<string | undefined> {
    const { stdin, stderr, signal } = this.io;
    const output = hidden ? new Writable({ write: (_chunk, _encoding, done) => done() }) : stderr;
    const reader = createInterface({ input: stdin, output, terminal: true, signal });
    if (hidden) stderr.write(question);
    return new Promise<string | undefined>((resolve, reject) => {
      reader.question(question, resolve);
      reader.on('close', () => resolve(undefined));
      // While readline has the terminal, Ctrl-C is a key and not a signal.
      reader.on('SIGINT', () => reject(new InterruptedError()));
    }).finally(() => {
      reader.close();
      if (hidden) stderr.write('\n');
    });
  }
}
