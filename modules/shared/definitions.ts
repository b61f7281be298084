// What the role definitions of the controller and of the gateway have alike.
import {
  ApiError,
  didYouMean,
  dig,
  type Fields,
  InputError,
  type Item,
  mapLeaves,
  own,
  type TowerModule,
  unordered,
  withoutService,
} from '../../src/kit.ts';

/** A server answers with its own spelling of the prefix in `awx.view_team`. Only in `eda.view_project` does that count. */
function asStored(wanted: unknown, stored: unknown): unknown {
  const plain = (name: unknown): string => (/^(eda|galaxy)\./.test(String(name)) ? String(name) : withoutService(name));
  return mapLeaves(wanted, (name) => [stored].flat().find((other) => plain(other) === plain(name)) ?? name);
}

export const definitionTraits = {
  forms: { permissions: { ...unordered, settle: asStored }, content_type: { settle: asStored } },
  // Servers list the permissions in orders of their own.
  derivedOptions: async ({ permissions }: Item): Promise<Fields> => ({
    permissions: (permissions as string[]).toSorted(),
  }),
};

/**
 * Refuses a content type or permission that the server does not have, so that a plan fails where the apply would.
 * `path` is where the server lists them.
 */
export async function checkPermissions(
  module: TowerModule,
  path: string,
  type: string,
  permissions: readonly string[],
): Promise<void> {
  const reply = await module
    .get_endpoint(path)
    .catch((error: unknown) => (error instanceof ApiError && error.status === 404 ? undefined : Promise.reject(error)));
  const allowed = dig(reply?.body, 'allowed_permissions') as Record<string, string[]> | undefined;
  if (!allowed) return;
  const types = Object.keys(allowed);
  const known = own(allowed, String(asStored(type, types)));
  const message = `must be one of ${types.join(', ')}.`;
  if (!known) throw new InputError([{ path: ['content_type'], message }]);
  const problems = permissions.flatMap((name, index) => {
    const message = `${name} is not a permission on ${type}.${didYouMean(name, known)}`;
    return known.includes(String(asStored(name, known))) ? [] : [{ path: ['permissions', index], message }];
  });
  if (problems.length) throw new InputError(problems);
}
