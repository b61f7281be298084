import { type Item, organizationOf } from '../base/items.ts';
import { entryOf } from '../base/lists.ts';
import type { Match } from '../catalog/index.ts';

const NONE: ReadonlySet<Item> = new Set();

function indexKey(item: Item, field: string): string {
  return String((field === 'organization' ? organizationOf(item) : item[field]) ?? null);
}

/** Objects of one endpoint, indexed on each field that is asked for, so that a lookup costs the same at any size. */
export class Table {
  readonly #items = new Map<number, Item>();
  readonly #indexes = new Map<string, Map<string, Set<Item>>>();

  constructor(items: Iterable<Item> = []) {
    for (const item of items) this.put(item);
  }

  get(id: number): Item | undefined {
    return this.#items.get(id);
  }

  put(item: Item): void {
    this.remove(item.id);
    this.#items.set(item.id, item);
    for (const field of this.#indexes.keys()) this.#bucket(field, indexKey(item, field)).add(item);
  }

  remove(id: number): void {
    const old = this.#items.get(id);
    if (!old) return;
    this.#items.delete(id);
    for (const field of this.#indexes.keys()) this.#bucket(field, indexKey(old, field)).delete(old);
  }

  find(match: Match): Item[] {
    const buckets = Object.keys(match).map((field) => this.#index(field).get(String(match[field])) ?? NONE);
    if (!buckets.length) return [...this.#items.values()];
    const smallest = buckets.reduce((best, bucket) => (bucket.size < best.size ? bucket : best));
    return [...smallest].filter((item) => buckets.every((bucket) => bucket.has(item)));
  }

  #bucket(field: string, key: string): Set<Item> {
    return entryOf(this.#index(field), key, () => new Set());
  }

  #index(field: string): Map<string, Set<Item>> {
    let index = this.#indexes.get(field);
    if (!index) {
      index = new Map();
      this.#indexes.set(field, index);
      for (const item of this.#items.values()) this.#bucket(field, indexKey(item, field)).add(item);
    }
    return index;
  }
}
