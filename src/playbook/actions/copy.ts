import { readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { readBytes } from '../../base/files.ts';
import { type Fields, isMap, toJson } from '../../base/values.ts';
import { type Args, p, toText } from '../../params/index.ts';
import { ANY, FLAG, ON, PLAIN, REQUIRED, TEXT } from '../kinds.ts';
import { renderFile, TEMPLATE_SETTINGS } from '../lookups/files.ts';
import { firstOf, isFolder, placesOf, readOpened, statOf } from '../search.ts';
import { type ActionContext, defineAction } from './action.ts';
import { makeFolder } from './file.ts';
import { pathOf, UNSUPPORTED } from './file-attributes.ts';
import { WRITING, writeFile } from './write-file.ts';

const PLACING = { ...WRITING, dest: p.string(REQUIRED), force: ON, follow: FLAG, directory_mode: ANY };
type Placing = Args<typeof PLACING>;

function place(
  source: string,
  dest: string,
  content: Buffer,
  options: Placing,
  context: ActionContext,
): Promise<Fields> {
  const mode = options.mode === 'preserve' ? statSync(source).mode : options.mode;
  return writeFile(dest, content, { ...options, mode }, context);
}

/** A `dest` that is a folder, or ends like one, takes the name of the source. */
function destinationOf(source: string, options: Placing, context: ActionContext): string {
  const dest = pathOf(options.dest, context);
  if (!options.dest.endsWith('/') && !isFolder(dest)) return dest;
  makeFolder(dest, { ...options, mode: options.directory_mode }, context.check);
  return join(dest, basename(source));
}

export const copy = defineAction({
  params: { ...PLACING, src: TEXT, content: ANY, remote_src: FLAG, decrypt: ON },
  rules: { exclusive: [['src', 'content']] },
  refuses: [...UNSUPPORTED, 'checksum', 'local_follow'],
  local: true,
  async run({ src, content, remote_src, decrypt, ...options }, context) {
    const { run, step, check } = context;
    if (!src) {
      if (content === undefined || content === null) return { failed: true, msg: 'src (or content) is required' };
      const text = isMap(content) || Array.isArray(content) ? toJson(content) : toText(content);
      return writeFile(pathOf(options.dest, context), Buffer.from(text), options, context);
    }
    const source = firstOf(
      remote_src ? [pathOf(src, context)] : placesOf(src, 'files', step.scope, run.env),
      src,
      statOf,
    );
    const copyOne = async (from: string, to: string): Promise<Fields> => {
      if (!isFolder(from))
        return place(
          from,
          to,
          decrypt && !remote_src ? readOpened(from, run.options.vault) : readBytes(from),
          options,
          context,
        );
      const results: Fields[] = [{ changed: makeFolder(to, { ...options, mode: options.directory_mode }, check) }];
      for (const name of readdirSync(from).sort()) results.push(await copyOne(join(from, name), join(to, name)));
      return {
        changed: results.some(({ changed }) => changed),
        dest: to,
        changes: results.flatMap(({ changes }) => changes ?? []),
      };
    };
    const intoFolder = join(pathOf(options.dest, context), src.endsWith('/') ? '' : basename(source));
    return {
      ...(await copyOne(source, isFolder(source) ? intoFolder : destinationOf(source, options, context))),
      src: source,
    };
  },
});

export const template = defineAction({
  params: {
    ...PLACING,
    ...TEMPLATE_SETTINGS,
    src: p.string(REQUIRED),
    output_encoding: p.choice(['utf-8', 'UTF-8'], PLAIN),
  },
  refuses: UNSUPPORTED,
  local: true,
  async run(options, context) {
    const { run, step, variables } = context;
    const source = firstOf(placesOf(options.src, 'templates', step.scope, run.env), options.src);
    const text = await renderFile(
      source,
      variables.withData({ template_destpath: options.dest }),
      options,
      run.options.vault,
    );
    return {
      ...(await place(source, destinationOf(source, options, context), Buffer.from(text), options, context)),
      src: source,
    };
  },
});
