import { InputError } from '../../base/errors.ts';
import type { Fields } from '../../base/values.ts';
import { decodeOptions, p } from '../../params/index.ts';
import { FLAG, MAP, ON, REQUIRED, TEXT } from '../kinds.ts';
import { defineAction } from './action.ts';

const FILE = { file: p.string(REQUIRED) };
const ROLE = {
  name: p.string({ ...REQUIRED, aliases: ['role'] }),
  tasks_from: TEXT,
  vars_from: TEXT,
  defaults_from: TEXT,
  handlers_from: TEXT,
  allow_duplicates: ON,
  rolespec_validate: FLAG,
  public: FLAG,
};

export const include_tasks = defineAction({
  params: { ...FILE, apply: MAP },
  freeForm: { option: 'file' },
  verbatim: ['apply'],
  includes: true,
  steers: true,
  async run({ file, apply = {} }, { include }) {
    await include({ file }, apply);
    return { include: file, include_args: {} };
  },
});

export const include_role = defineAction({
  params: { ...ROLE, apply: MAP },
  verbatim: ['apply'],
  includes: true,
  steers: true,
  async run({ apply = {}, ...use }, { include, step, loopVars }) {
    await include({ role: { ...use, identity: [step.entry.vars, loopVars] } }, apply);
    return { include_args: use };
  },
});

function tooLate(): Fields {
  throw new InputError('an import is read before the run, so its action cannot be a template.');
}

export const import_tasks = defineAction({
  params: FILE,
  freeForm: { option: 'file' },
  imports: (args) => ({ file: decodeOptions(FILE, args).file }),
  run: tooLate,
});

export const import_role = defineAction({
  params: ROLE,
  imports: (args, entry) => ({ role: { public: true, ...decodeOptions(ROLE, args), identity: entry.vars } }),
  run: tooLate,
});
