import { InputError } from '../base/errors.ts';
import { type Args, p } from '../params/index.ts';

const count = p.integer({ help: 'Refuse a plan that deletes more objects than this, counting what goes along.' });

/** What decides a plan beside its files. A saved plan records these, so that an apply can plan in the same way. */
export const PLAN_FLAGS = {
  prune: p.boolean({ help: 'Also delete what is not declared, within the declared organizations and lists.' }),
  exact: p.boolean({ help: 'Take the files as the whole truth: reset what they leave out, and prune every kind.' }),
  organization: p.string({ help: 'Keep to this organization, which is also that of items that name none.' }),
  only: p.list(p.string({ help: 'TYPE/NAME' }), { help: 'Keep to this object, as TYPE/NAME, and what it needs.' }),
  rotate: p.list(p.string({ help: 'TYPE/NAME[:KEY]' }), {
    help: 'Rewrite the secrets of TYPE/NAME, or only TYPE/NAME:KEY, despite update_secrets: false.',
  }),
  max_deletes: {
    ...count,
    decode(value, place) {
      const number = count.decode(value, place);
      if (number !== undefined && number < 0) throw new InputError(`must be 0 or more, not ${number}.`);
      return number;
    },
  } satisfies typeof count,
};

export type PlanFlags = Args<typeof PLAN_FLAGS>;
