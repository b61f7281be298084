import { hash } from 'node:crypto';
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { InputError, TaskError } from '../../base/errors.ts';
import { readBytes, writeAtomically } from '../../base/files.ts';
import { replaceInYaml } from '../../base/secret-texts.ts';
import { HIDDEN } from '../../base/secrets.ts';
import type { Fields } from '../../base/values.ts';
import type { Change } from '../../diff/index.ts';
import { FLAG, TEXT } from '../kinds.ts';
import { runProcess } from '../process.ts';
import { isFolder, statOf } from '../search.ts';
import { shellWords } from '../words.ts';
import type { ActionContext } from './action.ts';
import { clock } from './control.ts';
import { ATTRIBUTES, type Attributes, describePath, modeOf, setAttributes } from './file-attributes.ts';

export const WRITING = { ...ATTRIBUTES, backup: FLAG, validate: TEXT };

export interface Writing extends Attributes {
  backup?: boolean | undefined;
  validate?: string | undefined;
  /** False leaves a file that exists as it is. */
  force?: boolean | undefined;
}

async function validate(
  line: string,
  name: string,
  content: Buffer,
  { run, env, signal, step }: ActionContext,
): Promise<void> {
  if (!line.includes('%s'))
    throw new InputError([{ path: ['validate'], message: 'must hold %s where the file goes.' }]);
  const draft = join(mkdtempSync(join(tmpdir(), 'towerkit-')), name);
  try {
    writeFileSync(draft, content);
    const argv = shellWords(line).map((word) => word.split('%s').join(draft));
    const { rc, ...output } = await runProcess(argv, {
      cwd: step.scope.play.directory,
      env: { ...run.env, ...env },
      signal,
    });
    if (rc) throw new TaskError('failed to validate', { exit_status: rc, ...output });
  } finally {
    rmSync(dirname(draft), { recursive: true });
  }
}

/** Makes a file hold `content`, in one step and only if it differs. */
export async function writeFile(
  dest: string,
  content: Buffer,
  options: Writing,
  context: ActionContext,
): Promise<Fields> {
  const { check, diff } = context;
  const stats = statOf(dest);
  if (stats?.isDirectory()) throw new TaskError(`${dest} is a directory.`);
  if (stats && options.force === false) return { changed: false, dest };
  const before = stats?.isFile() ? readBytes(dest) : undefined;
  const differs = !before?.equals(content);
  const result: Fields = { dest, checksum: hash('sha1', content), md5sum: hash('md5', content) };
  if (differs && diff) {
    const shown = (bytes: Buffer): string => replaceInYaml(bytes.toString(), () => HIDDEN);
    const fields = [{ path: 'content', before: before && shown(before), after: shown(content) }];
    result.changes = [{ action: before ? 'update' : 'create', type: 'file', name: dest, fields } satisfies Change];
  }
  if (differs && !check) {
    if (!isFolder(dirname(dest))) throw new TaskError(`Destination directory ${dirname(dest)} does not exist.`);
    if (options.validate) await validate(options.validate, basename(dest), content, context);
    if (options.backup && before) {
      result.backup_file = `${dest}.${process.pid}.${clock(new Date()).slice(0, 19).replace(' ', '@')}~`;
      copyFileSync(dest, result.backup_file as string);
    }
    // With its mode from the start, so that a secret is never readable by others.
    writeAtomically(dest, content, options.mode ? modeOf(options.mode, stats?.mode ?? 0o644) : undefined);
  }
  const changed = setAttributes(dest, options, check) || differs;
  return { changed, ...result, ...describePath(dest) };
}
