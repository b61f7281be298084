import { cpSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { jest } from '@jest/globals';
import { modules } from '../../modules/index.ts';
import { variableOf } from '../../src/catalog/index.ts';
import { variablesSchema } from '../../src/cli/reference/variables-schema.ts';
import { catalogOf } from '../../src/core/index.ts';
import { connect } from '../../src/index.ts';
import { useCli } from '../support/cli.ts';
import { EVERY_TYPE, fill } from '../support/every-type.ts';
import { runnerOn } from '../support/harness.ts';
import { complaintsAbout, linesForRows, TYPED_ENDPOINTS, tsc } from './compiler.ts';

const cli = useCli();

jest.setTimeout(120_000);

test("the server's rows have the types that get promises", async () => {
  const runner = runnerOn(cli().sandbox);
  await fill(runner, EVERY_TYPE).finally(() => runner.close());
  await using tower = await connect({ env: cli().env, cwd: cli().dir });
  await tower.job_launch({ name: 'Demo Job Template', wait: true });
  const lines = await linesForRows(tower);
  expect(lines).toHaveLength(TYPED_ENDPOINTS.filter((endpoint) => !endpoint.includes(':')).length);
  expect(complaintsAbout(lines)).toBe('');
});

test('each module that makes one object or job promises its id', () => {
  const making = Object.keys(modules).filter(
    (name) =>
      (modules[name].resource && name !== 'instance') || /_(launch|update)$|^(token|ad_hoc_command)$/.test(name),
  );
  const lines = making.map(
    (name) => `(await tower.${name}({} as Omit<Parameters<typeof tower.${name}>[0], 'state'>)).id.toFixed();`,
  );
  expect(lines.length).toBeGreaterThan(20);
  expect(complaintsAbout(lines)).toBe('');
});

test('each list and key that the schema of variable files has compiles in plan, and no other key does', () => {
  const { properties, definitions } = JSON.parse(variablesSchema(modules));
  const lines = Object.keys(properties).flatMap((variable) => {
    const item = definitions[properties[variable].$ref?.replace(/.*\/list_/, 'item_')]?.else.else;
    if (!item) return [];
    const keys = Object.keys(item.properties).map((key) => `${key}: value`);
    return [
      `await tower.plan({ ${variable}: [{ ${keys} }] });`,
      '// @ts-expect-error',
      `await tower.plan({ ${variable}: [{ no_such_key: 1 }] });`,
    ];
  });
  expect(lines.length).toBeGreaterThan(200);
  expect(complaintsAbout(['declare const value: string;', ...lines])).toBe('');
});

test("the modules' examples and a task for every type compile as items", () => {
  const examples = Object.entries(modules).flatMap(([name, { examples = [] }]) =>
    examples.map(({ args }) => [name, args]),
  );
  const lines = [...examples, ...EVERY_TYPE].flatMap(([name, args]) => {
    const list = catalogOf(modules).listOf(name);
    return list ? [`await tower.plan({ ${variableOf(list)}: [${JSON.stringify(args)}] });`] : [];
  });
  expect(lines.length).toBeGreaterThan(80);
  expect(complaintsAbout(lines)).toBe('');
});

test('a library with strict settings can export what the installed package gives it', () => {
  const installed = join(cli().dir, 'node_modules/towerkit');
  expect(tsc('--outDir', join(installed, 'dist/types'))).toBe('');
  cpSync('package.json', join(installed, 'package.json'));
  symlinkSync(resolve('node_modules/@types'), join(cli().dir, 'node_modules/@types'));
  cli().write(
    'library.mts',
    `import { connect, defineModule, defineResource, p } from 'towerkit';
     export const name = p.string({ help: '', aliases: ['title'] });
     export const params = { name, tags: p.strings({ help: '' }), part: p.object({ name }, { help: '' }) };
     export const crew = defineResource({ summary: '', endpoint: 'crews', identity: ['name'], params });
     export const all = defineModule({ summary: '', params, run: async (m) => m.finish({ rows: await m.get_all('a') }) });
     export const [plain, tower] = [await connect(), await connect({ modules: { crew, all } })];
     export const results = [await tower.crew({}), await tower.all(), await tower.job_list()] as const;`,
  );
  const strict = { strict: true, exactOptionalPropertyTypes: true, declaration: true, skipLibCheck: false };
  const compilerOptions = { ...strict, module: 'nodenext', target: 'es2022', lib: ['es2022'] };
  expect(tsc('--project', cli().write('tsconfig.json', JSON.stringify({ compilerOptions })))).toBe('');
});
