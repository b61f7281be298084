import type { Io, Sink } from './io.ts';

const TICK_MS = 100;
/** A command that has not said what it is doing gets a line after this long, so that a quick one shows none. */
const QUIET_MS = 1000;
const FRAMES = '-\\|/';
const CLEAR = '\r\u001b[K';
/** A line that wrapped could not be cleared, so the terminal is told to cut it off at its edge. */
const [NO_WRAP, WRAP] = ['\u001b[?7l', '\u001b[?7h'];

/**
 * The last line of a terminal while a command runs, such as `/ Planning 40/200 (3 s, 12 requests)`. It watches both
 * output streams, and is cleared before anything else is written to them, also by a plugin.
 */
export class Progress {
  #text: string | undefined;
  #requests = 0;
  #ticks = 0;
  #pauses = 0;
  #shown = false;
  #drawnAt = 0;
  /** When output last went into a pipe. The program that reads it, such as `tee`, gets a moment to show it. */
  #pipedAt = -Infinity;
  /** The streams whose last line is unfinished, as a question's is. To draw now would wipe that line out. */
  readonly #unfinished = new Set<Sink>();
  readonly #start = performance.now();
  readonly #writes = new Map<Sink, Sink['write']>();
  #timer: NodeJS.Timeout | undefined;

  constructor(private readonly io: Io) {
    const { stdout, stderr, env } = io;
    if (!stderr.isTTY || env.TERM === 'dumb' || 'CI' in env) return;
    for (const stream of new Set([stdout, stderr])) this.#watch(stream);
    this.#timer = setInterval(() => this.#tick(), TICK_MS).unref();
  }

  /** Whether there is a terminal to show progress on. */
  get enabled(): boolean {
    return this.#timer !== undefined;
  }

  /** Names the current step, or none. It is drawn at once, since work that never waits gives the timer no turn. */
  say(text: string | undefined): void {
    this.#text = text?.replace(/\s+/g, ' ');
    if (text === undefined) this.#clear();
    else if (!this.#shown || performance.now() - this.#drawnAt >= TICK_MS) this.#draw();
  }

  countRequest(): void {
    this.#requests++;
  }

  /** Shows nothing while `work` runs, for work in which the user types or another program has the terminal. */
  async pausedFor<T>(work: () => Promise<T>): Promise<T> {
    this.#clear();
    this.#pauses++;
    try {
      return await work();
    } finally {
      this.#pauses--;
    }
  }

  /** Clears the line for good. */
  end(): void {
    this.#clear();
    clearInterval(this.#timer);
    this.#timer = undefined;
    for (const [stream, write] of this.#writes) stream.write = write;
    this.#writes.clear();
  }

  #watch(stream: Sink): void {
    const { write } = stream;
    this.#writes.set(stream, write);
    stream.write = (chunk: string | Uint8Array, ...rest: unknown[]): boolean => {
      this.#clear();
      if (!stream.isTTY) this.#pipedAt = performance.now();
      const last = chunk.at(-1);
      if (last === '\n' || last === 0x0a) this.#unfinished.delete(stream);
      else if (last !== undefined) this.#unfinished.add(stream);
      return Reflect.apply(write, stream, [chunk, ...rest]);
    };
  }

  #tick(): void {
    this.#ticks++;
    if (this.#text !== undefined || performance.now() - this.#start >= QUIET_MS) this.#draw();
  }

  #draw(): void {
    if (!this.enabled || this.#pauses || this.#unfinished.size) return;
    if (performance.now() - this.#pipedAt < TICK_MS) return;
    this.#drawnAt = performance.now();
    const requests = this.#requests ? `, ${this.#requests} request${this.#requests > 1 ? 's' : ''}` : '';
    const facts = `${Math.floor((this.#drawnAt - this.#start) / 1000)} s${requests}`;
    const frame = FRAMES[this.#ticks % FRAMES.length];
    this.#send(`${CLEAR}${NO_WRAP}${frame} ${this.#text ?? 'Working'} (${facts})${WRAP}`);
    this.#shown = true;
  }

  #clear(): void {
    if (this.#shown) this.#send(CLEAR);
    this.#shown = false;
  }

  #send(text: string): void {
    const { stderr } = this.io;
    if (!stderr.destroyed) Reflect.apply(this.#writes.get(stderr) as Sink['write'], stderr, [text]);
  }
}
