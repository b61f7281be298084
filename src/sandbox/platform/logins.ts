// Which authenticators a user logs in through, and under which uid.
import type { Fields } from '../../base/values.ts';
import { forbid, invalid } from '../engine/replies.ts';
import type { Call, Row, Store } from '../engine/schema.ts';

type Links = Record<string, { uid?: unknown }>;

/** By the id of an authenticator. */
export const linksOf = (user: Fields): Links => user.associated_authenticators as Links;

export const uidsOf = (user: Fields): unknown[] => Object.values(linksOf(user)).map(({ uid }) => uid);

const isLocal = (store: Store, id: string): boolean =>
  /\blocal$/.test(String(store.get('authenticators', Number(id))?.type));

export function isExternal(store: Store, user: Row): boolean {
  const ids = Object.keys(linksOf(user));
  return ids.length > 0 && !ids.some((id) => isLocal(store, id));
}

/** Checks a user's links, after making them from the older `authenticators` and `authenticator_uid` if those were sent. */
export function settleLinks({ store, user, body }: Call, draft: Fields): void {
  const { authenticators, authenticator_uid: uid, associated_authenticators } = body;
  if ((authenticators || associated_authenticators) && !user.is_superuser) forbid();
  const older = Array.isArray(authenticators) && !associated_authenticators;
  const field = older ? 'authenticators' : 'associated_authenticators';
  const links = (older ? authenticators.map(String) : Object.keys(linksOf(draft))).map((id) => {
    if (!store.get('authenticators', Number(id)))
      invalid(field, `${JSON.stringify(id)} is not an id in authenticators.`);
    const link = {
      ...linksOf(draft)[id],
      ...(older && !!uid && { uid }),
      ...(isLocal(store, id) && { uid: draft.username }),
    };
    if (!link.uid) invalid(older ? 'authenticator_uid' : field, 'Each authenticator needs a uid.');
    return [id, link];
  });
  draft.associated_authenticators = Object.fromEntries(links);
}
