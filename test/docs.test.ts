import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { transform } from 'esbuild';
import { startSandbox } from '../src/sandbox/index.ts';
import { useCli } from './support/cli.ts';

// Each page is followed as a reader would: on a new sandbox, in an empty folder, block by block.
// - A block whose first line is a comment with a file name is saved as that file.
// - Blocks marked sh, js and ts are run, and one marked yaml that is a playbook has its syntax checked.
// - A block marked diff or text quotes whole lines of what the last block that ran printed.
// - A block marked bash needs a real server or a person, and one without a mark is only an illustration.
const cli = useCli();
const inFolder = (folder: string) =>
  readdirSync(folder)
    .filter((name) => name.endsWith('.md'))
    .map((name) => `${folder}/${name}`);
const pages = ['README.md', ...inFolder('docs')];
const blocksOf = (page: string) =>
  [...readFileSync(page, 'utf8').matchAll(/^( *)```(sh|js|ts|yaml|diff|text)\n(.*?)^\1```/gms)].map(
    ([, indent, language, text]) => ({ language, text: text.replace(new RegExp(`^${indent}`, 'gm'), '') }),
  );

/** Installs towerkit in the test's folder, and gives the environment that the first guide sets up. */
function prepare(): Record<string, string> {
  const { dir, env } = cli();
  mkdirSync(join(dir, 'node_modules'));
  symlinkSync(resolve('.'), join(dir, 'node_modules/towerkit'));
  cli().write('bin/towerkit', `#!/bin/sh\nexec "${process.execPath}" "${resolve('dist/cli.js')}" "$@"\n`, 0o700);
  return { ...env, PATH: `${dir}/bin:${env.PATH}` };
}

/** A snippet that imports nothing takes an open connection for granted. */
async function programOf(text: string): Promise<string> {
  const whole = /^(import|export) /m.test(text)
    ? text
    : `import { connect } from 'towerkit';\nconst tower = await connect();\n${text}\nawait tower.close();`;
  return (await transform(whole, { loader: 'ts' })).code;
}

async function runExamples(page: string, env: Record<string, string>, asPrinted = (output: string) => output) {
  const shell = (script: string): Promise<string> =>
    promisify(execFile)('sh', ['-ec', `exec 2>&1\n${script}`], { env, cwd: cli().dir }).then(
      ({ stdout }) => asPrinted(stdout),
      ({ stdout }) => Promise.reject(new Error(`${script}\nfailed after printing:\n${stdout}`)),
    );
  let output = '';
  for (const { language, text } of blocksOf(page)) {
    const file = /^(?:#|\/\/) ([\w./-]+)\n/.exec(text)?.[1];
    if (file) cli().write(file, text);
    if (language === 'sh') output = await shell(text);
    else if (language === 'diff' || language === 'text') expect(`\n${output}`).toContain(`\n${text}`);
    else if (language !== 'yaml')
      output = await shell(`"${process.execPath}" ${cli().write('block.mjs', await programOf(text))}`);
    else if (/^- /m.test(text)) await shell(`towerkit run --syntax-check ${cli().write('block.yml', text)}`);
  }
}

const TWO_SERVERS = 'docs/test-and-live.md';
const ON_PLATFORM = pages.filter((page) => /^docs\/(gateway|eda)\.md$/.test(page));

test.each(pages.filter((page) => blocksOf(page).length && ![TWO_SERVERS, ...ON_PLATFORM].includes(page)))(
  'the examples in %s work',
  async (page) => runExamples(page, prepare()),
  180_000,
);

test.each(ON_PLATFORM)(
  'the examples in %s work on a platform',
  async (page) => {
    const env = prepare();
    const platform = await startSandbox({ platform: true });
    await runExamples(page, { ...env, CONTROLLER_HOST: platform.url }).finally(() => platform.close());
  },
  180_000,
);

test(`the examples in ${TWO_SERVERS} work`, async () => {
  const { PATH, HOME } = prepare();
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

describe('the index', () => {
  const [guides, reference] = readFileSync('docs/README.md', 'utf8').split('\n## Reference\n');
  const linksIn = (text: string) => [...text.matchAll(/\]\(([\w-]+\.md)/g)].map(([, name]) => `docs/${name}`);

  test('lists every page', () => {
    expect(inFolder('docs').filter((page) => !linksIn(guides + reference).includes(page))).toEqual(['docs/README.md']);
  });

  test.each(linksIn(guides.replace(/^[^|].*/gm, '')))('the guide %s has commands that are run', (page) => {
    expect(blocksOf(page).map(({ language }) => language)).toContain('sh');
  });
});
