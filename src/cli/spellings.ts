import type { Param } from '../params/index.ts';
import type { Command } from './command.ts';

export interface Flag {
  name: string;
  param: Param;
  /** One of a module's options. */
  option: boolean;
  /** Its names in kebab-case, less those that an earlier flag has taken. */
  spellings: string[];
}

export function kebab(name: string): string {
  return name.replaceAll('_', '-');
}

export function dashed(name: string): string {
  return `${name.length > 1 ? '--' : '-'}${kebab(name)}`;
}

/** Everything that may be typed after a command. Parsing, help and completion all read this. */
export function flagsOf({ flags, options = {} }: Pick<Command, 'flags' | 'options'>): Flag[] {
  const taken = new Set<string>();
  const declared = [options, flags].flatMap((params) =>
    Object.entries(params).map(([name, param]): Flag => {
      const spellings = [name, ...(param.aliases ?? [])].map(kebab).filter((spelling) => !taken.has(spelling));
      for (const spelling of spellings) taken.add(spelling);
      return { name, param, option: params === options, spellings };
    }),
  );
  return declared.filter(({ spellings }) => spellings.length);
}

export function isCount({ name, option }: Flag): boolean {
  return name === 'verbose' && !option;
}

export function takesValue(flag: Flag): boolean {
  return flag.param.kind !== 'boolean' && !isCount(flag);
}
