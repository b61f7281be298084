import type { Fields } from '../../base/values.ts';
import { linked } from '../engine/relations.ts';
import { refuse } from '../engine/replies.ts';
import type { Call, Field, Relation, Row, Store } from '../engine/schema.ts';
import { capped } from '../engine/views.ts';
import { remove } from '../engine/writes.ts';

export const INSTANCE_GROUPS = linked('instance_groups', 'instance_groups', { ordered: true });

export const LABELS = linked('labels', 'labels', {
  reuse: true,
  detach({ store }, row, label) {
    store.unlink(row, 'labels', label);
    if (!store.linking(label, 'labels').length) remove(store, label);
  },
});

/** Deletes the labels that only this row carries. */
export function dropLabels(store: Store, row: Row): void {
  for (const label of store.linked(row, 'labels'))
    if (store.linking(label, 'labels').length === 1) remove(store, label);
}

export const labelSummary = (store: Store, row: Row): Fields => ({ labels: capped(store.linked(row, 'labels'), 10) });

export function notifiers(...more: string[]): Record<string, Relation> {
  const names = ['started', 'success', 'error', ...more].map((event) => `notification_templates_${event}`);
  return Object.fromEntries(names.map((name) => [name, linked('notification_templates', name)]));
}

export function kindOf(store: Store, credential: Row | undefined): unknown {
  return store.follow(credential, 'credential_type')?.kind;
}

/** Checks that a reference field names a credential of one of these kinds. */
export function credentialOf(...kinds: string[]): NonNullable<Field['check']> {
  return (id, store) =>
    kinds.includes(String(kindOf(store, store.get('credentials', id))))
      ? undefined
      : `Must be a credential of kind ${kinds.join(' or ')}.`;
}

/** A job takes one credential of each type, or of each vault id. */
export function slotOf(credential: Row): string {
  return `${credential.credential_type} ${(credential.inputs as Fields).vault_id ?? ''}`;
}

export function checkFreeSlot({ store }: Call, row: Row, credential: Row): void {
  const type = store.follow(credential, 'credential_type');
  if (store.linked(row, 'credentials').some((other) => slotOf(other) === slotOf(credential))) {
    refuse({ error: `There is already a ${type?.name} credential; detach it first.` });
  }
}

export function checkJobCredential(call: Call, row: Row, credential: Row): void {
  checkFreeSlot(call, row, credential);
  const type = call.store.follow(credential, 'credential_type');
  if (!['ssh', 'vault', 'cloud', 'net', 'kubernetes'].includes(String(type?.kind))) {
    refuse({ error: `A job cannot use a ${type?.name} credential.` });
  }
}
