import { isLink, nameOf } from '../base/items.ts';
import { type Fields, mapValues, withoutUndefined } from '../base/values.ts';
import { organizationNameOf, titleOfTarget } from '../catalog/index.ts';
import { type Change, type Concealed, compareFields, fieldChangesOf, mayLink, type Request } from '../diff/index.ts';
import type { View } from '../read/index.ts';

export interface RequestOptions {
  /** How the request reads in a diff or plan, instead of by its method, path and body. */
  change?: Partial<Change>;
  /** Sending it twice does no harm, so it is sent again if the reply is lost. */
  repeatable?: boolean;
}

/** Where a request such as `job_templates/5/launch` is about an object that the task has read, names that object. */
async function placeOf(view: View, path: string, { type, name }: Change): Promise<Partial<Change>> {
  const [endpoint = '', id] = path.split('/');
  const row = view.known(endpoint, Number(id));
  if (!row || nameOf(row) !== name) return {};
  const target = await view.complete(view.target(endpoint, row));
  const organization = organizationNameOf(view.catalog, target);
  return { ...(organization && { organization }), title: titleOfTarget(view.catalog, target, type) };
}

/** The operation for a write that is no create, update, deletion or association. An object stands for its id. */
export async function requestOf(
  view: View,
  concealed: Concealed,
  { method, path, body: given }: Pick<Request, 'method' | 'path' | 'body'>,
  { change, repeatable }: RequestOptions,
): Promise<Request> {
  const body: Fields | undefined =
    given && mapValues(withoutUndefined(given), (value, field) => (isLink(value) && mayLink(field) ? value.id : value));
  const fields =
    change?.fields ??
    fieldChangesOf(view.catalog, '', compareFields(view, '', {}, given ?? {}, { updateSecrets: true }), concealed);
  const shown: Change = { action: 'run', type: 'request', name: `${method} ${path}`, ...change, fields };
  return {
    action: 'request',
    method,
    path,
    body,
    repeatable,
    shown: { ...(await placeOf(view, path, shown)), ...shown },
  };
}
