import { isLink } from '../base/items.ts';
import { type Fields, mapValues, withoutUndefined } from '../base/values.ts';
import { type Change, type Concealed, compareFields, fieldChangesOf, mayLink, type Request } from '../diff/index.ts';
import type { View } from '../read/index.ts';

export interface RequestOptions {
  /** How the request reads in a diff or plan, instead of by its method, path and body. */
  change?: Partial<Change>;
  /** Sending it twice does no harm, so it is sent again if the reply is lost. */
  repeatable?: boolean;
}

/** The operation for a write that is no create, update, deletion or association. An object stands for its id. */
export function requestOf(
  view: View,
  concealed: Concealed,
  { method, path, body: given }: Pick<Request, 'method' | 'path' | 'body'>,
  { change, repeatable }: RequestOptions,
): Request {
  const body: Fields | undefined =
    given && mapValues(withoutUndefined(given), (value, field) => (isLink(value) && mayLink(field) ? value.id : value));
  const fields =
    change?.fields ??
    fieldChangesOf(view.catalog, '', compareFields(view, '', {}, given ?? {}, { updateSecrets: true }), concealed);
  const shown: Change = { action: 'run', type: 'request', name: `${method} ${path}`, ...change, fields };
  return { action: 'request', method, path, body, repeatable, shown };
}
