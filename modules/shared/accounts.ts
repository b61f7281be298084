// The parts of a user's account that only a gateway has.
import {
  type Args,
  dig,
  type Fields,
  InputError,
  type Item,
  isEmpty,
  mapValues,
  p,
  type TowerModule,
  withoutUndefined,
} from '../../src/kit.ts';

/** A dump does not write these, since they hold the ids of one server or are in the gateway's list of assignments. */
export const account = {
  is_platform_auditor: p.boolean({
    field: false,
    help: 'On AAP 2.5 and later: whether the user may read everything in every service.',
  }),
  associated_authenticators: p.map({
    field: false,
    help: 'On AAP 2.5 and later: all the authenticators that the user logs in through, each by name or id, with a uid and perhaps an email.',
  }),
  authenticators: p.strings({
    field: false,
    help: 'The older form of associated_authenticators: their names or ids.',
  }),
  authenticator_uid: p.string({ field: false, help: 'The uid that the user has with those authenticators.' }),
};

const UNSET = { is_platform_auditor: false, associated_authenticators: {}, authenticators: [], authenticator_uid: '' };

/** What the gateway says about a user. It is undefined without a gateway. */
export function accountOf(user: Item | null): Fields | undefined {
  return dig(user, 'summary_fields', 'gateway') as Fields | undefined;
}

/** The fields that these options set at the gateway. */
export async function accountFields(module: TowerModule, args: Args<typeof account>): Promise<Fields> {
  const given = withoutUndefined(mapValues(account, (_, option) => (args as Fields)[option]));
  if (isEmpty(given)) return {};
  if (!(await module.has_service('gateway'))) {
    const set = Object.keys(given).filter((option) => given[option] && !isEmpty(given[option]));
    const message = 'needs the gateway of AAP 2.5 or later, and this server has none.';
    if (set.length) throw new InputError(set.map((option) => ({ path: [option], message })));
    return {};
  }
  const idOf = (name: string): Promise<number> =>
    module.resolve_name_to_id('gateway:authenticators', /^\d+$/.test(name) ? Number(name) : name);
  const links = Object.entries(args.associated_authenticators ?? {}).map(async ([name, link]) => [
    await idOf(name),
    link,
  ]);
  return {
    ...given,
    ...(args.authenticators && { authenticators: await Promise.all(args.authenticators.map(idOf)) }),
    ...(args.associated_authenticators && { associated_authenticators: Object.fromEntries(await Promise.all(links)) }),
  };
}

/** Gives a user who exists these fields at the gateway, which the user's row only summarises. */
export async function updateAccount(module: TowerModule, user: Item, fields: Fields): Promise<void> {
  const stored = { ...user, ...UNSET, ...accountOf(user), id: user.id };
  await module.update_if_needed('users', stored, fields, { handle_response: false });
}
