import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { modules } from '../../modules/index.ts';
import { NoServiceError } from '../../src/base/errors.ts';
import type { Tower } from '../../src/index.ts';

/** Runs the compiler, and gives its complaints. */
export function tsc(...args: string[]): string {
  const { stdout, stderr } = spawnSync(process.execPath, ['node_modules/typescript/bin/tsc', ...args], {
    encoding: 'utf8',
  });
  return stdout + stderr;
}

/** The compiler's complaints about these lines, which may use a connection named `tower`. */
export function complaintsAbout(lines: string[]): string {
  const folder = mkdtempSync(join(tmpdir(), 'towerkit-types-'));
  const start = `import { connect } from ${JSON.stringify(resolve('src/index.ts'))}; const tower = await connect();`;
  const compilerOptions = { rootDir: '/', typeRoots: [resolve('node_modules/@types')] };
  const config = { extends: resolve('test/sdk/tsconfig.json'), compilerOptions, include: ['program.mts'] };
  writeFileSync(join(folder, 'program.mts'), [start, ...lines].join('\n'));
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify(config));
  try {
    return tsc('--project', folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export const TYPED_ENDPOINTS = [...Object.values(modules).flatMap(({ resource }) => resource?.endpoint ?? []), 'jobs'];

/** Not every server has every service or kind of object. */
const noneIfLacking = (error) => (error instanceof NoServiceError || error.status === 404 ? [] : Promise.reject(error));

/** For each endpoint that has objects, a line that compiles only if they have the type that `get` promises. */
export async function linesForRows(tower: Tower): Promise<string[]> {
  const lines = [];
  for (const endpoint of TYPED_ENDPOINTS) {
    const rows = (await tower.get(endpoint).catch(noneIfLacking)).map((row) => JSON.stringify(row));
    if (rows.length) lines.push(`(await tower.get('${endpoint}')).push(${rows});`);
  }
  return lines;
}
