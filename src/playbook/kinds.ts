import { p } from '../params/index.ts';

/** Keywords and the options of built-in actions are Ansible's, which documents them. */
export const PLAIN = { help: '' } as const;
export const REQUIRED = { help: '', required: true } as const;

export const TEXT = p.string(PLAIN);
export const TEXTS = p.strings(PLAIN);
export const FLAG = p.boolean(PLAIN);
export const ON = p.boolean({ ...PLAIN, default: true });
export const INTEGER = p.integer(PLAIN);
export const NUMBER = p.number(PLAIN);
export const MAP = p.map(PLAIN);
export const ANY = p.raw(PLAIN);
