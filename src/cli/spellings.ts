import type { Param } from '../params/index.ts';
import type { Command } from './command.ts';

export interface Flag {
  name: string;
  param: Param;
  /** Whether it is one of a module's options, rather than a flag of the command itself. */
  option: boolean;
  /** Its name and aliases in kebab-case, without those that an earlier flag has taken. */
  spellings: string[];
}

export function kebab(name: string): string {
  return name.replaceAll('_', '-');
}

export function dashed(name: string): string {
  return `${name.length > 1 ? '--' : '-'}${kebab(name)}`;
}

/** Every flag that may be typed after a command. Parsing, help and completion all read this list. */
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

export function findFlag(flags: readonly Flag[], name: string): Flag | undefined {
  return flags.find(({ spellings }) => spellings.includes(kebab(name)));
}

/** Whether the flag's value is the number of times that it is given, as in `-vv`. */
export function isCount({ name, option }: Flag): boolean {
  return name === 'verbose' && !option;
}

export function takesValue(flag: Flag): boolean {
  return flag.param.kind !== 'boolean' && !isCount(flag);
}
