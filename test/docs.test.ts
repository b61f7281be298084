import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { transform } from 'esbuild';
import { startSandbox } from '../src/sandbox/index.ts';
import { useCli } from './support/cli.ts';

// Blocks marked sh, js, ts and yaml are run, in order, on a sandbox. One marked bash needs a real server or a person.
// One marked diff is how the output of the sh block before it ends.
const cli = useCli();
const inFolder = (folder: string) =>
  readdirSync(folder)
    .filter((name) => name.endsWith('.md'))
    .map((name) => `${folder}/${name}`);
const pages = ['README.md', ...inFolder('docs')];
const blocksOf = (page: string) => [...readFileSync(page, 'utf8').matchAll(/^```(sh|js|ts|yaml|diff)\n(.*?)^```/gms)];

/** What the pages take for granted. */
const WORLD = `
- organization: {name: Acme}
- team: {name: Ops, organization: Default}
- job_template: {name: Deploy, project: Demo Project, playbook: hello_world.yml, inventory: Demo Inventory}
`;

async function prepare(): Promise<Record<string, string>> {
  const { dir, env } = cli();
  for (const folder of [dir, join(dir, 'docs/examples')]) cpSync('docs/examples', folder, { recursive: true });
  mkdirSync(join(dir, 'node_modules'));
  symlinkSync(resolve('.'), join(dir, 'node_modules/towerkit'));
  cli().write('bin/towerkit', `#!/bin/sh\nexec "${process.execPath}" "${resolve('dist/cli.js')}" "$@"\n`, 0o700);
  expect((await cli().run(['run', cli().write('world.yml', WORLD)])).code).toBe(0);
  return { ...env, PATH: `${dir}/bin:${env.PATH}` };
}

async function runExamples(page: string, env: Record<string, string>, asPrinted = (output: string) => output) {
  const shell = (script: string) => promisify(execFile)('sh', ['-ec', script], { env, cwd: cli().dir });
  let output = '';
  for (const [, language, text] of blocksOf(page)) {
    const file = /^(?:#|\/\/) ([\w./-]+)\n/.exec(text)?.[1];
    if (file) cli().write(file, text);
    if (language === 'sh') output = asPrinted((await shell(text)).stdout);
    else if (language === 'diff') expect(output.slice(-text.length)).toBe(text);
    else if (language === 'yaml' && /^- /m.test(text))
      await shell(`towerkit run --syntax-check ${cli().write('block.yml', text)}`);
    else if (language !== 'yaml') {
      const whole = /^(import|export) /m.test(text)
        ? text
        : `import { connect } from 'towerkit';\nconst tower = await connect();\n${text}\nawait tower.close();`;
      await shell(`"${process.execPath}" ${cli().write('block.mjs', (await transform(whole, { loader: 'ts' })).code)}`);
    }
  }
}

const TWO_SERVERS = 'docs/test-and-live.md';
const ON_PLATFORM = pages.filter((page) => /^docs\/(gateway|eda)\.md$/.test(page));

test.each(pages.filter((page) => blocksOf(page).length && ![TWO_SERVERS, ...ON_PLATFORM].includes(page)))(
  'the examples in %s work',
  async (page) => runExamples(page, await prepare()),
  180_000,
);

test.each(ON_PLATFORM)(
  'the examples in %s work on a platform',
  async (page) => {
    const env = await prepare();
    const platform = await startSandbox({ platform: true });
    await runExamples(page, { ...env, CONTROLLER_HOST: platform.url }).finally(() => platform.close());
  },
  180_000,
);

test(`the examples in ${TWO_SERVERS} work`, async () => {
  const { PATH, HOME } = await prepare();
  const servers = await Promise.all([startSandbox(), startSandbox()]);
  const [TEST_HOST, LIVE_HOST] = servers.map(({ url }) => url);
  const asPrinted = (output: string) =>
    output.replaceAll(TEST_HOST, 'http://127.0.0.1:8052').replaceAll(LIVE_HOST, 'http://127.0.0.1:8053');
  await runExamples(TWO_SERVERS, { PATH, HOME, TEST_HOST, LIVE_HOST }, asPrinted).finally(() =>
    Promise.all(servers.map((server) => server.close())),
  );
}, 180_000);

test('every link leads somewhere', () => {
  const anchorsOf = (page: string) =>
    [...readFileSync(page, 'utf8').matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = [...pages, ...inFolder('docs/modules'), ...inFolder('changelogs')].flatMap((page) =>
    [...readFileSync(page, 'utf8').matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)]
      .filter(([, path, anchor]) => {
        const target = path ? join(dirname(page), path) : page;
        return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
      })
      .map(([link]) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});
