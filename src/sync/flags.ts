import { InputError } from '../base/errors.ts';
import { type Args, p } from '../params/index.ts';

const count = p.integer({
  help: 'Fail, before any change, if more objects than this would be deleted. Those that are deleted with another count too, such as the hosts of an inventory.',
});

/** What decides a plan beside its files. A saved plan records these, so that an apply can plan in the same way. */
export const PLAN_FLAGS = {
  prune: p.boolean({
    help: 'Also delete objects that are not in the files. This covers only the organizations and the kinds of object that the files list.',
  }),
  exact: p.boolean({
    help: 'Make the server match the files exactly: reset the options that they leave out, and delete objects of every kind that they do not list. Organizations and a few others are only reported.',
  }),
  organization: p.string({ help: 'Work only in this organization. Items that name no organization belong to it.' }),
  only: p.list(p.string({ help: 'TYPE/NAME' }), {
    help: 'Work only on this object and those that it refers to. Write TYPE/NAME, such as job_template/Deploy. May be repeated.',
  }),
  rotate: p.list(p.string({ help: 'TYPE/NAME[:KEY]' }), {
    help: 'Send the secrets of this object again, even with update_secrets: false. Write TYPE/NAME, or TYPE/NAME:KEY for one secret, such as credential/Deploy:password.',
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
