import { dirname } from 'node:path';
import { InputError, TaskError } from '../../base/errors.ts';
import { readBytes } from '../../base/files.ts';
import { type Args, p } from '../../params/index.ts';
import { evaluate, Variables } from '../../template/index.ts';
import { FLAG, PLAIN, REQUIRED, TEXT } from '../kinds.ts';
import { isFile } from '../search.ts';
import { defineAction } from './action.ts';
import { makeFolder } from './file.ts';
import { pathOf, UNSUPPORTED } from './file-attributes.ts';
import { WRITING, writeFile } from './write-file.ts';

const PARAMS = {
  ...WRITING,
  path: p.string({ ...REQUIRED, aliases: ['dest', 'destfile', 'name'] }),
  state: p.choice(['present', 'absent'], { ...PLAIN, default: 'present' }),
  line: p.string({ ...PLAIN, aliases: ['value'] }),
  regexp: p.string({ ...PLAIN, aliases: ['regex'] }),
  search_string: TEXT,
  insertafter: TEXT,
  insertbefore: TEXT,
  backrefs: FLAG,
  create: FLAG,
  firstmatch: FLAG,
};
type Options = Args<typeof PARAMS>;

/** The patterns are Python's, which the template evaluator knows how to run. */
function python(expression: string, values: Record<string, unknown>): Promise<unknown> {
  return evaluate(expression, new Variables().withData(values));
}

async function linesMatching(lines: string[], pattern: string): Promise<string[]> {
  return (await python("lines | select('search', pattern) | list", { lines, pattern })) as string[];
}

async function sought(lines: string[], { regexp, search_string }: Options): Promise<string[]> {
  if (regexp) return linesMatching(lines, regexp);
  return search_string ? lines.filter((text) => text.includes(search_string)) : [];
}

async function withLine(lines: string[], options: Options): Promise<[lines: string[], msg: string]> {
  const { line, regexp, backrefs, firstmatch, insertafter, insertbefore } = options;
  if (line === undefined) throw new InputError([{ path: ['line'], message: 'is required with state present.' }]);
  if (backrefs && !regexp) throw new InputError([{ path: ['regexp'], message: 'is required with backrefs.' }]);
  const indexOf = (found: string[]): number =>
    firstmatch ? lines.indexOf(found[0] as string) : lines.lastIndexOf(found.at(-1) as string);
  const index = indexOf(await sought(lines, options));
  if (index >= 0) {
    // The line is replaced whole, so what stands around the match is dropped.
    const expanding = '(old | regex_replace(regexp, mark ~ line ~ mark)).split(mark)[1]';
    const text = backrefs ? String(await python(expanding, { old: lines[index], regexp, line, mark: '\0' })) : line;
    return text === lines[index] ? [lines, ''] : [lines.with(index, text), 'line replaced'];
  }
  if (backrefs || lines.includes(line)) return [lines, ''];
  const anchor = insertbefore || insertafter || 'EOF';
  const near = anchor === 'EOF' || anchor === 'BOF' ? -1 : indexOf(await linesMatching(lines, anchor));
  const position = anchor === 'BOF' ? 0 : near < 0 ? lines.length : near + (insertbefore ? 0 : 1);
  return [lines.toSpliced(position, 0, line), 'line added'];
}

async function withoutLine(lines: string[], options: Options): Promise<[lines: string[], msg: string]> {
  const unwanted = new Set(options.regexp || options.search_string ? await sought(lines, options) : [options.line]);
  const kept = lines.filter((text) => !unwanted.has(text));
  return [kept, kept.length < lines.length ? `${lines.length - kept.length} line(s) removed` : ''];
}

export const lineinfile = defineAction({
  params: PARAMS,
  rules: {
    exclusive: [
      ['insertbefore', 'insertafter'],
      ['regexp', 'search_string'],
      ['backrefs', 'search_string'],
    ],
    needs: [{ oneOf: ['line', 'regexp', 'search_string'], state: 'absent' }],
  },
  refuses: UNSUPPORTED,
  local: true,
  async run(options, context) {
    const path = pathOf(options.path, context);
    const [exists, absent] = [isFile(path), options.state === 'absent'];
    if (!exists && absent) return { msg: 'file not present' };
    if (!exists && !options.create) throw new TaskError(`${path} does not exist. Set create to make it.`, { rc: 257 });
    makeFolder(dirname(path), {}, context.check);
    const bytes = exists ? readBytes(path) : Buffer.alloc(0);
    const text = bytes.toString();
    if (!bytes.equals(Buffer.from(text))) throw new TaskError(`${path} is not UTF-8 text.`);
    const before = text ? text.replace(/\r?\n$/, '').split(/\r?\n/) : [];
    const [lines, msg] = await (absent ? withoutLine : withLine)(before, options);
    const newline = text.includes('\r\n') ? '\r\n' : '\n';
    const content = msg ? Buffer.from(lines.map((line) => line + newline).join('')) : bytes;
    const { changed, changes, backup_file = '' } = await writeFile(path, content, options, context);
    return {
      changed,
      msg,
      backup: backup_file,
      ...(absent && { found: before.length - lines.length }),
      ...(changes ? { changes } : {}),
    };
  },
});
