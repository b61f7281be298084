import { p } from '../../src/kit.ts';

/** What every resource of the gateway declares. In `ansible.platform`, `state: exists` creates nothing. */
export const atGateway = { service: 'gateway', identity: ['name'], existsOnlyChecks: true } as const;

export const state = p.choice(['present', 'absent', 'exists', 'enforced'], {
  default: 'present',
  field: false,
  help: 'present creates or updates it, absent deletes it, exists fails if it is missing, enforced also resets the options that are left out.',
});
