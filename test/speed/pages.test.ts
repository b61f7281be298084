import { readAll } from '../../src/http/paging.ts';

test("a row that moves between pages is not missed because a gateway's last page repeats earlier rows", async () => {
  let ids = [1, 2, 3, 4, 5, 6, 7, 8, 9];
  const send = async (_method, _path, { query: { id__gt = 0, page = 1 } }) => {
    if (page === 2) ids = ids.filter((id) => id !== 4);
    const matching = ids.filter((id) => id > id__gt);
    const own = matching.slice((page - 1) * 3, page * 3);
    const next = matching.length > page * 3 ? 'more' : null;
    const repeated = next ? [] : ids.filter((id) => !own.includes(id));
    const results = [...own, ...repeated].map((id) => ({ id }));
    return { status: 200, body: { count: matching.length, next, results } };
  };
  expect((await readAll(send, 'users')).map(({ id }) => id)).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9]);
});
