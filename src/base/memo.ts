/** Does each piece of work once, however many ask for it at the same time. A failed one is tried again. */
export class Memo {
  readonly #started = new Map<string, Promise<unknown>>();

  has(key: string): boolean {
    return this.#started.has(key);
  }

  once<T>(key: string, work: () => Promise<T>): Promise<T> {
    let result = this.#started.get(key) as Promise<T> | undefined;
    if (!result) {
      result = work();
      this.#started.set(key, result);
      result.catch(() => this.#started.delete(key));
    }
    return result;
  }
}

/** A function that works its result out once for each object, which must not change afterwards. */
export function perObject<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  const results = new WeakMap<K, V>();
  return (key) => {
    const result = results.get(key);
    if (result !== undefined) return result;
    results.set(key, compute(key));
    return results.get(key) as V;
  };
}
