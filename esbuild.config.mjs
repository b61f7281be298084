import { rmSync } from 'node:fs';
import { build } from 'esbuild';

const outdir = process.argv[2] ?? 'dist';
rmSync(outdir, { recursive: true, force: true });

// One split bundle: a command loads only the chunks it needs, and a user's module
// that imports the SDK shares its classes with the command line.
await build({
  entryPoints: { cli: 'src/cli/bin.ts', index: 'src/index.ts', sandbox: 'src/sandbox/index.ts' },
  outdir,
  bundle: true,
  splitting: true,
  // Less to parse at each start. Names stay, and lines stay short, for the sake of stack traces.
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
