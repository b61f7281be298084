// towerkit does not configure the automation hub. It knows the hub's roles only to say which lists it leaves out.

/** A role of the hub that `dispatch` runs: its name, its list, and its tags. */
const DISPATCHED = [
  ['hub_namespace', 'hub_namespaces', 'namespaces'],
  ['hub_collection', 'hub_collections', 'collections'],
  ['hub_ee_registry', 'hub_ee_registries', 'registries', 'registry'],
  ['hub_ee_repository', 'hub_ee_repositories', 'repos'],
  ['hub_ee_repository_sync', 'hub_ee_repository_sync', 'reposync'],
  ['hub_ee_image', 'hub_ee_images', 'images'],
  ['hub_ee_registry_index', 'hub_ee_registries', 'ee_indices'],
  ['hub_ee_registry_sync', 'hub_ee_registries', 'regsync'],
  ['hub_collection_remote', 'hub_collection_remotes', 'collectionremote'],
  ['hub_collection_repository', 'hub_collection_repositories', 'collectionsrep'],
  ['hub_collection_repository_sync', 'hub_collection_repositories', 'collectionsrepsync'],
] as const;

export const HUB_ROLES = DISPATCHED.map(([role, list, ...tags]) => ({
  role,
  var: list,
  tags: [...new Set<string>([...tags, role, list])],
}));

export const HUB_LISTS: readonly string[] = [...new Set(HUB_ROLES.map((entry) => entry.var))];
