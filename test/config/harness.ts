import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { loadSettings } from '../../src/config/index.ts';

const root = realpathSync(mkdtempSync(join(tmpdir(), 'towerkit-config-')));
afterAll(() => rmSync(root, { recursive: true }));

// The search goes up to the top of the file system, where it must not meet a real file.
for (let directory = root; directory !== dirname(directory); directory = dirname(directory)) {
  const stray = join(dirname(directory), '.tower_cli.cfg');
  if (existsSync(stray)) throw new Error(`These tests would read ${stray}. Set TMPDIR to another place.`);
}

/** Loads settings in `home/work/project`, with only these files. Paths in the answer are relative to their root. */
export function load(files, input = {}, mode = 0o600) {
  const base = mkdtempSync(join(root, 'case-'));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(base, name)), { recursive: true });
    writeFileSync(join(base, name), content, { mode });
  }
  const warnings = [];
  const loaded = loadSettings({
    env: {},
    cwd: join(base, 'home/work/project'),
    home: join(base, 'home'),
    systemFile: join(base, 'system.cfg'),
    warn: (message) => warnings.push(message),
    ...input,
  });
  return JSON.parse(JSON.stringify({ ...loaded, warnings }).replaceAll(`${base}/`, ''));
}

export const HOME = 'home/.tower_cli.cfg';
export const HERE = 'home/work/project/tower_cli.cfg';
