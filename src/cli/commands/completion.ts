import { InputError } from '../../base/errors.ts';
import { append } from '../../base/lists.ts';
import { own } from '../../base/values.ts';
import { type Command, defineCommand, type Entry } from '../command.ts';
import type { Context } from '../context.ts';
import { EXIT } from '../exit.ts';
import { inputFlags } from '../flags.ts';
import { shellWord } from '../reference/examples.ts';
import { choicesOf } from '../reference/facts.ts';
import { dashed, flagsOf } from '../spellings.ts';

/** Each shell passes the command, the previous word and the current one, and falls back on file names. */
const SHELLS: Record<string, string> = {
  bash: `_towerkit() {
  local offered current=\${COMP_WORDS[COMP_CWORD]}
  _towerkit_offer "\${COMP_WORDS[1]}" "\${COMP_WORDS[COMP_CWORD-1]}" "$current" "$COMP_CWORD"
  COMPREPLY=($(compgen -W "$offered" -- "$current"))
}
complete -o default -F _towerkit towerkit`,
  zsh: `_towerkit() {
  local offered
  _towerkit_offer "\${words[2]}" "\${words[CURRENT-1]}" "\${words[CURRENT]}" $((CURRENT - 1))
  compadd -- \${=offered} || _files
}
compdef _towerkit towerkit`,
};

/** Offers only the words without special characters, because bash would expand the others. */
function offer(words: readonly (string | number)[]): string {
  return `offered='${words.filter((word) => /^[\w.:/-]+$/.test(String(word))).join(' ')}' ;;`;
}

/** The branches of the shell's `case` for one command, which match `COMMAND PREVIOUS CURRENT`. */
function branchesOf(name: string, command: Command, first: readonly string[] | undefined): string[] {
  const flags = flagsOf(command);
  const after = (previous: string): string => `${shellWord(`${name} ${previous} `)}*`;
  const switches = flags.filter(({ param }) => param.kind === 'boolean' && param.default === true);
  const names = [
    ...flags.flatMap(({ spellings, option }) => (option ? spellings : spellings.slice(0, 2))),
    ...switches.map((flag) => `no-${flag.name}`),
    'help',
  ];
  return [
    `${shellWord(`${name} `)}*' -'*) ${offer(names.map(dashed))}`,
    ...flags.flatMap(({ param, spellings }) => {
      const choices = choicesOf(param);
      return choices ? [`${spellings.map(dashed).map(after).join('|')}) ${offer(choices)}`] : [];
    }),
    ...(first ? [`${after(name)}) ${offer(first)}`] : []),
  ];
}

/** The list of commands holds this command too, so it is handed in to avoid an import cycle. */
export function completionOf(everyCommand: (context: Context) => Promise<Record<string, Entry>>): Command {
  return defineCommand({
    words: 'SHELL',
    flags: { plugin: inputFlags.plugin },
    examples: [['bash >> ~/.bash_completion', 'Complete commands, flags and choices in bash']],
    async run(context, { words: [shell = ''] }): Promise<number> {
      const hook = own(SHELLS, shell);
      if (!hook)
        throw new InputError(`There is completion for ${Object.keys(SHELLS).join(' and ')}, not for "${shell}".`);
      const entries = await everyCommand(context);
      const endpoints = Object.values(await context.modules()).flatMap(({ resource }) => resource?.endpoint ?? []);
      const firsts = { get: [...endpoints, 'jobs', 'workflow_jobs'], completion: Object.keys(SHELLS) };
      const branches: string[] = [];
      for (const [name, { load }] of Object.entries(entries)) {
        append(branches, branchesOf(name, (await load()).command, own(firsts, name)));
      }
      context.output.line(`_towerkit_offer() {
  [ "$4" = 1 ] && set -- '' '' ''
  case "$1 $2 $3" in
    '  ') ${offer([...Object.keys(entries), '--help', '--version'])}
    ${branches.join('\n    ')}
  esac
}
${hook}`);
      return EXIT.ok;
    },
  });
}
