import { dig } from '../base/paths.ts';
import type { Fields } from '../base/values.ts';
import type { Catalog } from '../catalog/index.ts';
import { mentionsOf } from '../params/index.ts';
import type { Declaration } from './declaration.ts';

/** The distinct names that a run's tasks will look up, by endpoint. */
export class Expectations {
  readonly names = new Map<string, Set<unknown>>();

  constructor(private readonly catalog: Catalog) {}

  add({ resource, params }: Declaration, args: Fields): void {
    const self = args[resource?.identity[0] ?? ''];
    if (resource) this.#note(resource.endpoint, self);
    for (const { endpoint, ref } of mentionsOf(params, args)) {
      const name = dig(ref, 'name') ?? dig(ref, 'identifier') ?? ref;
      // Many workflows have a node of the same identifier, and each is looked up in its own workflow.
      // Either name may be the symbol `LATER`, which a template literal refuses.
      const distinct = this.catalog.kind(endpoint).inline ? [name, self].map(String).join(' in ') : name;
      this.#note(this.catalog.ofType(dig(ref, 'type'))?.endpoint ?? endpoint, distinct);
    }
  }

  #note(endpoint: string, name: unknown): void {
    if (this.catalog.has(endpoint)) this.names.set(endpoint, (this.names.get(endpoint) ?? new Set()).add(name));
  }
}
