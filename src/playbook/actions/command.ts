import { readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { TaskError } from '../../base/errors.ts';
import type { Fields } from '../../base/values.ts';
import { type Args, toText } from '../../params/index.ts';
import { globPattern } from '../inventory/patterns.ts';
import { ANY, FLAG, ON, TEXT } from '../kinds.ts';
import { listOf } from '../model.ts';
import { runProcess } from '../process.ts';
import { expandShellNames, isFolder, statOf } from '../search.ts';
import { hideLines } from '../secrets.ts';
import { shellWords } from '../words.ts';
import { type ActionContext, defineAction } from './action.ts';
import { clock } from './control.ts';
import { pathOf } from './file-attributes.ts';

const OPTIONS = {
  chdir: TEXT,
  creates: TEXT,
  removes: TEXT,
  executable: TEXT,
  stdin: TEXT,
  stdin_add_newline: ON,
  strip_empty_ends: ON,
  warn: FLAG,
};
const freeForm = { option: 'cmd', only: Object.keys(OPTIONS) };

/** The paths that an absolute shell pattern stands for. */
function glob(pattern: string): string[] {
  if (!/[*?[]/.test(pattern)) return statOf(pattern) ? [pattern] : [];
  const name = globPattern(basename(pattern));
  const inFolder = (folder: string): string[] =>
    readdirSync(folder).flatMap((entry) => (name.test(entry) ? join(folder, entry) : []));
  return glob(dirname(pattern)).filter(isFolder).flatMap(inFolder);
}

/** Why `creates` or `removes` makes a task needless, if it does. */
export function needless(
  { creates, removes }: { creates?: string; removes?: string },
  context: ActionContext,
  from?: string,
): string | undefined {
  const exists = (pattern: string): boolean => glob(pathOf(pattern, context, from)).length > 0;
  if (creates && exists(creates)) return `${creates} exists`;
  return removes && !exists(removes) ? `${removes} does not exist` : undefined;
}

function withLines(stdout: string, stderr = ''): Fields {
  const lines = (text: string): string[] => (text ? text.replace(/\r?\n$/, '').split(/\r\n|[\r\n]/) : []);
  return { stdout, stderr, stdout_lines: lines(stdout), stderr_lines: lines(stderr) };
}

async function execute(
  argv: string[],
  cmd: unknown,
  args: Args<typeof OPTIONS>,
  context: ActionContext,
): Promise<Fields> {
  const { run, env, check, signal, detach } = context;
  const cwd = pathOf(args.chdir ?? '', context);
  if (!isFolder(cwd)) throw new TaskError(`Cannot change to ${cwd}: it is not a directory.`, { cmd, ...withLines('') });
  const unrun = { cmd, rc: 0, start: null, end: null, delta: null, ...withLines('') };
  const reason = needless(args, context, cwd);
  if (reason)
    return { ...unrun, ...withLines(`skipped, since ${reason}`), msg: `Did not run the command, since ${reason}` };
  if (check) {
    const foreseeable = Boolean(args.creates || args.removes);
    return {
      ...unrun,
      changed: foreseeable,
      ...(!foreseeable && { skipped: true }),
      msg: 'Command would have run if not in check mode',
    };
  }
  const stdin = args.stdin && args.stdin_add_newline ? `${args.stdin}\n` : args.stdin;
  const start = new Date();
  const running = runProcess(argv, { cwd, env: { ...run.env, ...env }, stdin, signal, detached: Boolean(detach) });
  detach?.(true);
  const { rc, stdout, stderr } = await running.catch((error: NodeJS.ErrnoException) => {
    if (!error.errno) throw error;
    const cause = error.code === 'ENOENT' ? 'No such file or directory' : error.code;
    throw new TaskError(`Cannot run "${argv[0]}": ${cause}.`, { ...unrun, rc: -error.errno });
  });
  const end = new Date();
  const delta = new Date(end.getTime() - start.getTime())
    .toISOString()
    .replace(/^.*T0?(.*)Z/, (_, time) => `${time}000`);
  const trimmed = (text: string): string => (args.strip_empty_ends ? text.replace(/(?<![\r\n])[\r\n]+$/, '') : text);
  for (const text of [stdout, stderr]) hideLines(text, run.runner.secrets);
  const outcome = { changed: true, failed: rc !== 0, msg: rc ? 'non-zero return code' : '' };
  return {
    ...outcome,
    cmd,
    rc,
    start: clock(start),
    end: clock(end),
    delta,
    ...withLines(trimmed(stdout), trimmed(stderr)),
  };
}

export const command = defineAction({
  params: { ...OPTIONS, cmd: TEXT, argv: ANY, expand_argument_vars: ON },
  rules: { exclusive: [['cmd', 'argv']], needs: [{ oneOf: ['cmd', 'argv'] }] },
  freeForm,
  local: true,
  disturbs: true,
  run(args, context) {
    const cmd = args.cmd ? shellWords(args.cmd) : listOf(args.argv).map(toText);
    if (!cmd[0]) throw new TaskError('No command is given.');
    const env = { ...context.run.env, ...context.env };
    return execute(
      args.expand_argument_vars ? cmd.map((word) => expandShellNames(word, env)) : cmd,
      cmd,
      args,
      context,
    );
  },
});

export const shell = defineAction({
  params: { ...OPTIONS, cmd: TEXT },
  rules: { needs: [{ oneOf: ['cmd'] }] },
  freeForm,
  local: true,
  disturbs: true,
  run: (args, context) => execute([args.executable || '/bin/sh', '-c', args.cmd ?? ''], args.cmd, args, context),
});
