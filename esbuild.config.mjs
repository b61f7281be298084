import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';

const outdir = process.argv[2] ?? 'dist';
rmSync(outdir, { recursive: true, force: true });

// One split bundle: a command loads only the chunks it needs, and a user's module
// that imports the SDK shares its classes with the command line.
// Every library is bundled, which starts faster than loading it from node_modules, so each is a devDependency.
const { metafile } = await build({
  entryPoints: { cli: 'src/cli/bin.ts', index: 'src/index.ts', sandbox: 'src/sandbox/index.ts' },
  outdir,
  bundle: true,
  splitting: true,
  metafile: true,
  alias: { 'string-width': './src/cli/text-width.ts' },
  // Minified code is quicker to parse. Names are kept and lines are short, so that a stack trace stays readable.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  legalComments: 'linked',
  // Bundled CommonJS dependencies still call require() for Node's own modules.
  banner: {
    js: "import { createRequire as __require__ } from 'node:module'; const require = __require__(import.meta.url);",
  },
});

// The libraries are not installed beside the bundle, so their licences have to ship with it.
const folders = Object.keys(metafile.inputs).flatMap(
  (file) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? [],
);
const notices = [...new Set(folders)].sort().map((folder) => {
  const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  return `==== ${name} ${version} ====\n\n${file ? readFileSync(`${folder}/${file}`, 'utf8') : license}\n`;
});
writeFileSync(`${outdir}/LICENSES.txt`, notices.join('\n'));
