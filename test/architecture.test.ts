import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, normalize } from 'node:path';

const diff = ['base', 'params', 'catalog'];
const read = [...diff, 'diff', 'config', 'http'];
const core = [...read, 'read', 'write', 'jobs'];
const sync = [...core, 'core', 'estate', 'template'];

const MAY_IMPORT = {
  base: [],
  params: ['base'],
  config: ['base', 'params'],
  http: ['base'],
  catalog: ['base'],
  diff,
  read,
  write: [...read, 'read'],
  jobs: ['base', 'http', 'catalog'],
  core,
  'kit.ts': [...core, 'core'],
  estate: [...core, 'core'],
  modules: ['kit.ts', 'shared'],
  shared: ['kit.ts'],
  template: ['base'],
  sync,
  playbook: [...sync, 'sync'],
  sandbox: ['base'],
};

const sources = ['src', 'modules'].flatMap((root) =>
  (readdirSync(root, { recursive: true }) as string[])
    .filter((file) => file.endsWith('.ts'))
    .map((file) => join(root, file)),
);

function layerOf(file: string): string {
  const [root, part] = file.split('/');
  return root === 'src' || part === 'shared' ? part : root;
}

function importsOf(file: string): string[] {
  const specifiers = [...readFileSync(file, 'utf8').matchAll(/(?:from |import\()'(\.[^']*)'/g)];
  return specifiers.map(([, specifier]) => normalize(join(dirname(file), specifier)));
}

/**
 * A module of the controller's stands alone, and those of another service may share the files of its folder. The
 * gateway's module for a shared object runs the controller's module of the same name.
 */
function moduleMayImport(file: string, target: string): boolean {
  if (/^modules\/(all|index)\.ts$/.test(file)) return true;
  const folder = /^modules\/\w+\//.exec(file)?.[0];
  return (!!folder && target.startsWith(folder)) || file.replace('gateway/shared-objects/', '') === target;
}

test('each layer imports only those below it', () => {
  const wrong = sources.flatMap((file) => {
    const layer = layerOf(file);
    const allowed = MAY_IMPORT[layer];
    const isAllowed = (target: string) =>
      layerOf(target) === layer
        ? layer !== 'modules' || moduleMayImport(file, target)
        : allowed.includes(layerOf(target));
    const forbidden = importsOf(file).filter((target) => allowed && !isAllowed(target));
    return forbidden.map((target) => `${file} imports ${target}`);
  });
  expect(wrong).toEqual([]);
});

test("only the command line touches the process's streams, signals and exit code", () => {
  const touching = sources.filter((file) =>
    /\bprocess\.(std(in|out|err)|exit|on(ce)?\()|\bconsole\.\w+\(/.test(readFileSync(file, 'utf8')),
  );
  expect(touching.filter((file) => layerOf(file) !== 'cli')).toEqual([]);
});

test('no module asks whether it is in check mode, or whether an id is pending', () => {
  const asks = /\.check\b|\b(taskOf|isPending)\b|\bid\s*[<>]=?\s*0/;
  const asking = sources.filter((file) => file.startsWith('modules/') && asks.test(readFileSync(file, 'utf8')));
  expect(asking).toEqual([]);
});

test('no list is spread into push, where a long one would overflow the stack', () => {
  const spreading = sources.filter((file) => /\.(push|unshift)\(\s*\.\.\./.test(readFileSync(file, 'utf8')));
  expect(spreading).toEqual([]);
});

test('only the write layer sends anything but a read to the API', () => {
  const writes = /client\s*\.request(<[^(]*>)?\(\s*(?!\s|'GET'|'OPTIONS')/;
  const writing = sources.filter((file) => writes.test(readFileSync(file, 'utf8')));
  expect(writing.filter((file) => !['write', 'http', 'sandbox'].includes(layerOf(file)))).toEqual([]);
});
