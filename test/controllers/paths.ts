/** Reads a path under a controller's root, such as `teams/`. */
export type Api = (path: string, method?: string) => Promise<ReturnType<typeof JSON.parse>>;

/** The paths that a controller's indexes list, such as `teams` and `bulk/host_delete`. They tell which features it has. */
export async function pathsOn(api: Api): Promise<string[]> {
  const urls = [...Object.values<string>(await api('')), ...Object.values<string>(await api('bulk/'))];
  return urls.map((url) => url.replace(/^.*\/v2\/|\/$/g, ''));
}
