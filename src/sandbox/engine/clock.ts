/** Runs delayed work when the next request arrives, as of the time it was due. So the sandbox needs no timer. */
export class Clock {
  readonly #agenda: { due: number; work: () => void }[] = [];
  #time = Date.now();
  #lastStamp = 0;

  get time(): number {
    return this.#time;
  }

  after(milliseconds: number, work: () => void): void {
    const due = this.#time + milliseconds;
    this.#agenda.splice(this.#agenda.findLastIndex((entry) => entry.due <= due) + 1, 0, { due, work });
  }

  catchUp(): void {
    const now = Date.now();
    for (let next = this.#agenda[0]; next && next.due <= now; next = this.#agenda[0]) {
      this.#agenda.shift();
      this.#time = next.due;
      next.work();
    }
    this.#time = now;
  }

  /** In microseconds and never the same twice, so that every write shows in `modified`. */
  stamp(): string {
    this.#lastStamp = Math.max(this.#lastStamp + 1, Math.floor(this.#time) * 1000);
    const micros = String(this.#lastStamp % 1000).padStart(3, '0');
    return new Date(Math.floor(this.#lastStamp / 1000)).toISOString().replace('Z', `${micros}Z`);
  }
}
