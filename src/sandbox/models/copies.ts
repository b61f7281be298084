import type { Fields } from '../../base/values.ts';
import { decode } from '../engine/decode.ts';
import { invalid, ok } from '../engine/replies.ts';
import { type Action, type Call, NAMED, pick, type Row } from '../engine/schema.ts';
import { created } from '../engine/views.ts';
import { checkUnique, insert, writableValues } from '../engine/writes.ts';

const NOT_COPIED = /^(notification_templates_|inventory_sources$|input_inventories$)/;

function duplicate({ store, user }: Call, row: Row, changes: Fields): Row {
  const values = { ...writableValues(store, row), ...pick(row, ['survey_spec', 'organization']), ...changes };
  checkUnique(store, row.table, values);
  return insert(store, row.table, { ...values, created_by: user.id, modified_by: user.id });
}

/** The `copy` action, which also copies the members of these relations and the links among them. */
export function copying(...parts: string[]): Action {
  return {
    GET: () => ok({ can_copy: true }),
    POST(call, original) {
      const { store } = call;
      const model = store.model(original.table);
      const { name } = decode(store, { name: NAMED.name }, call.body);
      if (name === original.name) invalid('__all__', 'A copy needs a name of its own.');
      const copy = duplicate(call, original, { name });
      const copies = new Map([[original, copy]]);
      for (const { rows, key = '' } of parts.flatMap((part) => model.relations?.[part] ?? [])) {
        for (const member of rows(store, original)) {
          const changes = { [key]: copy.id };
          // An approval belongs to one node.
          const approval = store.get('workflow_approval_templates', member.unified_job_template);
          if (approval) changes.unified_job_template = duplicate(call, approval, { name: `${approval.name} copy` }).id;
          copies.set(member, duplicate(call, member, changes));
        }
      }
      for (const [from, twin] of copies) {
        for (const { name, to } of store.where('links', { from })) {
          if (!NOT_COPIED.test(String(name))) store.link(twin, String(name), copies.get(to as Row) ?? (to as Row));
        }
      }
      model.saved?.({ ...call, body: {} }, copy);
      return created(call, copy);
    },
  };
}
