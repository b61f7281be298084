import { dig } from '../base/paths.ts';
import type { Fields } from '../base/values.ts';
import { mentionsOf } from '../params/index.ts';
import { endpointOfType, isKnownEndpoint } from './endpoints.ts';
import type { Module } from './module.ts';

/** The distinct names that a run's tasks will look up, by endpoint. */
export class Expectations {
  readonly names = new Map<string, Set<unknown>>();

  add({ resource, params }: Module, args: Fields): void {
    if (resource) this.#note(resource.endpoint, args[resource.identity[0] ?? '']);
    for (const { endpoint, ref } of mentionsOf(params, args)) {
      this.#note(endpointOfType(dig(ref, 'type')) ?? endpoint, dig(ref, 'name') ?? dig(ref, 'identifier') ?? ref);
    }
  }

  #note(endpoint: string, name: unknown): void {
    if (isKnownEndpoint(endpoint)) this.names.set(endpoint, (this.names.get(endpoint) ?? new Set()).add(name));
  }
}
