// The entry point of `npm run generate`.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { generatedFiles, PAGES } from './files.ts';

const files = generatedFiles();
rmSync(PAGES, { recursive: true, force: true });
mkdirSync(PAGES);
for (const [path, text] of files) writeFileSync(path, text);
