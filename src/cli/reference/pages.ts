import { toYaml } from '../../base/yaml.ts';
import type { Module } from '../../core/index.ts';
import type { Params } from '../../params/index.ts';
import { commandLine } from './examples.ts';
import { factsOf, kindOf } from './facts.ts';

const NOTICE = '<!-- Written by `npm run generate` from the module declarations. -->';

const code = (text: string): string => `\`${text}\``;
const names = (list: readonly string[]): string => list.map(code).join(', ');

function table(heading: string[], rows: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.map((cell) => cell.replace(/[|<*]/g, '\\$&')).join(' | ')} |`;
  return [line(heading), `|${heading.map(() => '---|').join('')}`, ...rows.map(line)].join('\n');
}

function optionRows(params: Params, prefix = ''): string[][] {
  return Object.entries(params).flatMap(([name, param]) => {
    const { aliases, element, secret, help } = param;
    const notes = [help, ...factsOf(param), ...(aliases?.length ? [`Also ${names(aliases)}.`] : [])];
    const members = optionRows(param.members ?? element?.members ?? {}, `${prefix}${name}${element ? '[]' : ''}.`);
    return [[code(prefix + name), `${kindOf(param)}${secret ? ', secret' : ''}`, notes.join(' ')], ...members];
  });
}

function remarksOf({ rules = {}, joins }: Module): string[] {
  const { exclusive = [], needs = [] } = rules;
  return [
    ...exclusive.map((group) => `Give at most one of ${names(group)}.`),
    ...needs.map(({ oneOf, state }) => `Give at least one of ${names(oneOf)}${state ? ` with state ${state}` : ''}.`),
    ...(joins ? [`In \`outputs\`, \`SOURCE\` is ${joins.SOURCE} and \`TARGET\` is ${joins.TARGET}.`] : []),
  ];
}

export function pageOf(name: string, module: Module): string {
  const { summary, params, examples = [], returns = {} } = module;
  const tasks = examples.map(({ title, args }) => toYaml([{ name: title, [`awx.awx.${name}`]: args }]));
  const [first] = examples;
  const results = Object.entries(returns).map(([key, help]) => [code(key), help]);
  const sections = [
    NOTICE,
    `# ${name}`,
    summary,
    first && `## Examples\n\n\`\`\`yaml\n${tasks.join('\n')}\`\`\``,
    first && `\`\`\`sh\n${`towerkit ${name} ${commandLine(module, first.args)}`.trimEnd()}\n\`\`\``,
    Object.keys(params).length && `## Options\n\n${table(['option', 'kind', 'meaning'], optionRows(params))}`,
    remarksOf(module).join(' '),
    results.length && `## Result\n\n${table(['key', 'meaning'], results)}`,
  ];
  return `${sections.filter(Boolean).join('\n\n')}\n`;
}

export function indexOf(modules: Readonly<Record<string, Module>>): string {
  const rows = Object.entries(modules).map(([name, { summary }]) => [`[${name}](${name}.md)`, summary]);
  const sections = [
    NOTICE,
    '# Modules',
    'Each module is a [command](../cli.md), a method of the [SDK](../sdk.md) and a playbook task. All of them also take\n' +
      'the [connection options](../connecting.md), and every result has `changed` and `changes`. An option that is left\n' +
      'out keeps whatever the server has.',
    table(['module', 'does'], rows),
  ];
  return `${sections.join('\n\n')}\n`;
}
