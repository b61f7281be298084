import { readdirSync } from 'node:fs';
import { basename, extname, join } from 'node:path';
import { TaskError } from '../../base/errors.ts';
import { type Fields, isMap, own } from '../../base/values.ts';
import { p } from '../../params/index.ts';
import { patternOf } from '../inventory/patterns.ts';
import { FLAG, INTEGER, PLAIN, TEXT, TEXTS } from '../kinds.ts';
import { firstOf, isFile, isFolder, placesOf } from '../search.ts';
import { type ActionContext, defineAction } from './action.ts';

/** A folder's files, then those of its folders, each in order of name. */
function filesUnder(folder: string, depth: number): string[] {
  const paths = readdirSync(folder)
    .sort()
    .map((name) => join(folder, name));
  const deeper = depth === 1 ? [] : paths.filter(isFolder).flatMap((path) => filesUnder(path, depth - 1));
  return [...paths.filter(isFile), ...deeper];
}

function merged(below: unknown, above: unknown): unknown {
  if (!isMap(below) || !isMap(above)) return above;
  return {
    ...below,
    ...Object.fromEntries(Object.entries(above).map(([key, value]) => [key, merged(own(below, key), value)])),
  };
}

/** The variables of all files. A later file wins, which for a list of objects is seldom what its author meant. */
function readAll(files: readonly string[], loader: ActionContext['run']['loader']): Fields {
  const found = new Map<string, { file: string; value: unknown }>();
  for (const file of files)
    for (const [name, value] of loader.readVariables(file).flatMap(Object.entries)) {
      const earlier = found.get(name);
      if (Array.isArray(earlier?.value) && earlier.value.some(isMap))
        loader.warn(`${file} defines ${name} again, so the items in ${earlier.file} are not used, as in Ansible.`);
      found.set(name, { file, value });
    }
  return Object.fromEntries([...found].map(([name, { value }]) => [name, value]));
}

export const include_vars = defineAction({
  params: {
    file: TEXT,
    dir: TEXT,
    name: TEXT,
    depth: INTEGER,
    files_matching: TEXT,
    ignore_files: TEXTS,
    extensions: p.strings({ ...PLAIN, default: ['json', 'yaml', 'yml'] }),
    ignore_unknown_extensions: FLAG,
    hash_behaviour: p.choice(['replace', 'merge'], PLAIN),
  },
  rules: { exclusive: [['file', 'dir']], needs: [{ oneOf: ['file', 'dir'] }] },
  freeForm: { option: 'file' },
  sets: 'included',
  run(
    { file, dir, name, depth = 0, files_matching = '', ignore_files = [], extensions, ...more },
    { run, step, variables },
  ) {
    const wanted = (dir || file || '').trim();
    const found = firstOf(placesOf(wanted, 'vars', step.scope, run.env), wanted, dir ? isFolder : isFile);
    const fits = (path: string): boolean => {
      if (!patternOf(files_matching).test(basename(path))) return false;
      if (ignore_files.some((pattern) => patternOf(`${pattern}$`).test(basename(path)))) return false;
      const known = extensions.includes(extname(path).slice(1));
      if (known || more.ignore_unknown_extensions) return known;
      throw new TaskError(
        `${path} does not end in ${extensions.join(', ')}. Set ignore_unknown_extensions to pass it over.`,
      );
    };
    const files = dir ? filesUnder(found, depth).filter(fits) : [found];
    const values = readAll(files, run.loader);
    const facts: Fields = name ? { [name]: values } : values;
    const earlier = Object.keys(facts).map((key) => [key, own(variables.layerOf(key)?.values ?? {}, key)]);
    const ansible_facts = more.hash_behaviour === 'merge' ? merged(Object.fromEntries(earlier), facts) : facts;
    return { ansible_facts, ansible_included_var_files: files };
  },
});
