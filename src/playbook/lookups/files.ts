import { readdirSync } from 'node:fs';
import { hostname } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { type Fields, filterValues, isMap } from '../../base/values.ts';
import type { Vault } from '../../base/vault.ts';
import { decodeOptions, toText } from '../../params/index.ts';
import { renderText, type Variables } from '../../template/index.ts';
import { globPattern } from '../inventory/patterns.ts';
import { ANY, FLAG, MAP, ON, TEXT } from '../kinds.ts';
import { listOf } from '../model.ts';
import { firstOf, isFile, isFolder, placesOf, readOpenedText } from '../search.ts';
import { defineLookup, type LookupContext, type LookupPlugin } from './lookup.ts';

export const TEMPLATE_SETTINGS = {
  trim_blocks: FLAG,
  lstrip_blocks: FLAG,
  newline_sequence: TEXT,
  variable_start_string: TEXT,
  variable_end_string: TEXT,
  block_start_string: TEXT,
  block_end_string: TEXT,
  comment_start_string: TEXT,
  comment_end_string: TEXT,
};

/** Renders a template file. Of `options`, only the template settings count. */
export function renderFile(file: string, variables: Variables, options: Fields, vault: Vault): Promise<string> {
  const settings = filterValues(options, (_, name) => Object.hasOwn(TEMPLATE_SETTINGS, name));
  // Written in single quotes or none, the sequence arrives with its backslashes.
  settings.newline_sequence &&= String(settings.newline_sequence).replace('\\r', '\r').replace('\\n', '\n');
  const about = { template_path: file, template_fullpath: file, template_host: hostname() };
  const managed = variables.has('ansible_managed') ? {} : { ansible_managed: 'Ansible managed' };
  return renderText(readOpenedText(file, vault), variables.withData({ ...about, ...managed }), { ...settings, file });
}

function places(name: string, subfolder: string, { scope, options }: LookupContext): string[] {
  return placesOf(name, subfolder, scope, options.runner.options.env);
}

function find(term: unknown, subfolder: string, context: LookupContext): string {
  return firstOf(places(toText(term), subfolder, context), toText(term));
}

const FIRST_FOUND = { files: ANY, paths: ANY, skip: FLAG };

const first_found: LookupPlugin = (terms, options, context) => {
  const given = terms.flat(Infinity);
  const searches = (given.length ? given : [{}]).map((term) =>
    decodeOptions(FIRST_FOUND, { ...options, ...(isMap(term) ? term : { files: term }) }),
  );
  const split = (value: unknown, separator: RegExp): string[] =>
    listOf(value).flatMap((text) => toText(text).split(separator));
  const names = searches.flatMap(({ files, paths }) => {
    const folders = split(paths, /[,:;]/);
    return (folders.length ? folders : ['']).flatMap((folder) =>
      split(files, /[,;]/).map((name) => join(folder, name)),
    );
  });
  const candidates = names.flatMap((name) =>
    ['files', 'vars', 'templates', 'tasks'].flatMap((kind) => places(name, kind, context)),
  );
  if (searches.some(({ skip }) => skip) && !candidates.some(isFile)) return [];
  return [firstOf(candidates, names.join('" or "'))];
};

export const FILE_LOOKUPS: Record<string, LookupPlugin> = {
  first_found,

  file: defineLookup({ lstrip: FLAG, rstrip: ON }, (terms, { lstrip, rstrip }, context) =>
    terms.map((term) => {
      const text = readOpenedText(find(term, 'files', context), context.options.vault);
      const started = lstrip ? text.trimStart() : text;
      return rstrip ? started.trimEnd() : started;
    }),
  ),

  unvault: defineLookup({}, (terms, _, context) =>
    terms.map((term) => readOpenedText(find(term, 'files', context), context.options.vault)),
  ),

  template: defineLookup(
    { ...TEMPLATE_SETTINGS, template_vars: MAP, convert_data: FLAG, jinja2_native: FLAG },
    async (terms, options, context) => {
      const variables = context.variables.withData(options.template_vars ?? {});
      const texts: string[] = [];
      for (const term of terms)
        texts.push(await renderFile(find(term, 'templates', context), variables, options, context.options.vault));
      return texts;
    },
  ),

  fileglob: defineLookup({}, (terms, _, context) =>
    terms
      .flat()
      .map(toText)
      .flatMap((term) => {
        const pattern = globPattern(basename(term));
        const fits = (name: string): boolean =>
          pattern.test(name) && (!name.startsWith('.') || basename(term).startsWith('.'));
        const inFolder = (folder: string): string[] =>
          readdirSync(folder)
            .filter(fits)
            .sort()
            .map((name) => join(folder, name))
            .filter(isFile);
        return (
          places(dirname(term), 'files', context)
            .filter(isFolder)
            .map(inFolder)
            .find((found) => found.length) ?? []
        );
      }),
  ),
};
