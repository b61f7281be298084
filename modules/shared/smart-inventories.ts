import { append, asMaps, dig, type Item, type OtherUses } from '../../src/kit.ts';

/** As many ids as fit in a URL with room to spare. */
const IDS_PER_REQUEST = 200;

/** Those of `ids` whose hosts a smart inventory shows. It may show very many, so each request reads only a first page. */
async function shownBy(smart: Item, ids: number[], api: Parameters<OtherUses['find']>[1]): Promise<number[]> {
  const shown: number[] = [];
  let open = ids;
  while (open.length) {
    const asked = open.slice(0, IDS_PER_REQUEST);
    const { body } = await api.get_endpoint(`inventories/${smart.id}/hosts`, { inventory__in: asked.join() });
    const found = asked.filter((id) => asMaps(dig(body, 'results')).some(({ inventory }) => inventory === id));
    append(shown, found);
    open = open.filter((id) => !(found.length ? found : asked).includes(id));
  }
  return shown;
}

/** A smart inventory uses each inventory of its organization in which its filter finds a host. */
export const smartInventories: OtherUses = {
  withinOrganization: true,
  async find(rows, api) {
    const uses = (await api.get_all('inventories', { kind: 'smart' })).map(async (smart) => {
      const ids = rows.filter((row) => row.organization === smart.organization).map(({ id }) => id);
      return (await shownBy(smart, ids, api)).map((of) => ({ of, by: smart, field: 'host_filter' }));
    });
    return (await Promise.all(uses)).flat();
  },
};
