import { type Fields, own } from '../../base/values.ts';
import type { Module } from '../../core/index.ts';
import { dashed } from '../spellings.ts';

export function shellWord(text: string): string {
  return /^[\w@%+:,./-][\w@%+=:,./-]*$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

function flagWords(module: Module, name: string, value: unknown): string[] {
  const flag = dashed(name);
  const kind = own(module.params, name)?.kind;
  if (kind === 'boolean') return [value ? flag : dashed(`no-${name}`)];
  const plain = (member: unknown): boolean => typeof member === 'string' && /^\w[^,]*$/.test(member);
  const members = kind === 'list' && Array.isArray(value) && value.length && value.every(plain) ? value : [value];
  return members.flatMap((member) => [
    flag,
    typeof member === 'string' ? member : (JSON.stringify(member ?? undefined) ?? ''),
  ]);
}

/** A module's options as they are typed in a shell. */
export function commandLine(module: Module, args: Fields): string {
  const words = Object.entries(args).flatMap(([name, value]) => flagWords(module, name, value));
  return words.map(shellWord).join(' ');
}
