import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { transform } from 'esbuild';
import { useCli } from './support/cli.ts';

// Blocks marked sh, js, ts and yaml are run, in order, on a sandbox. One marked bash needs a real server or a person.
const cli = useCli();
const inFolder = (folder: string) =>
  readdirSync(folder)
    .filter((name) => name.endsWith('.md'))
    .map((name) => `${folder}/${name}`);
const pages = ['README.md', ...inFolder('docs')];
const blocksOf = (page: string) => [...readFileSync(page, 'utf8').matchAll(/^```(sh|js|ts|yaml)\n(.*?)^```/gms)];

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

test.each(pages.filter((page) => blocksOf(page).length))(
  'the examples in %s work',
  async (page) => {
    const env = await prepare();
    const shell = (script: string) => promisify(execFile)('sh', ['-ec', script], { env, cwd: cli().dir });
    for (const [, language, text] of blocksOf(page)) {
      const file = /^(?:#|\/\/) ([\w./-]+)\n/.exec(text)?.[1];
      if (file) cli().write(file, text);
      if (language === 'sh') await shell(text);
      else if (language === 'yaml' && /^- /m.test(text))
        await shell(`towerkit run --syntax-check ${cli().write('block.yml', text)}`);
      else if (language !== 'yaml') {
        const whole = /^(import|export) /m.test(text)
          ? text
          : `import { connect } from 'towerkit';\nconst tower = await connect();\n${text}\nawait tower.close();`;
        await shell(
          `"${process.execPath}" ${cli().write('block.mjs', (await transform(whole, { loader: 'ts' })).code)}`,
        );
      }
    }
  },
  180_000,
);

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
