import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { jest } from '@jest/globals';
import { connect, type Tower } from '../../src/index.ts';

// These only read, so they hold for whatever the server in CONTROLLER_HOST has on it.
const onServer = process.env.CONTROLLER_HOST ? test : test.skip;

jest.setTimeout(600_000);

async function withTower(work: (tower: Tower) => Promise<void>) {
  const tower = await connect({ config_file: '/dev/null' });
  await work(tower).finally(() => tower.close());
}

onServer('a plan of the dump is empty', () =>
  withTower(async (tower) => {
    const out = mkdtempSync(join(tmpdir(), 'towerkit-dump-'));
    try {
      await tower.dump({ out });
      expect((await tower.plan(out)).changes).toEqual([]);
    } finally {
      rmSync(out, { recursive: true });
    }
  }),
);

onServer('importing the export would change nothing', () =>
  withTower(async (tower) => {
    const { assets } = await tower.export({ all: true });
    expect((await tower.import({ assets: assets as object }, { check: true })).changes).toEqual([]);
  }),
);
