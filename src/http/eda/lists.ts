import { MASK } from '../../base/secret-texts.ts';
import type { Fields } from '../../base/values.ts';
import type { Item } from '../types.ts';

/** How one of EDA's lists differs from a list of the controller. */
export interface EdaList {
  /** EDA's own path. */
  path: string;
  type: string;
  /** By field, the list that it refers to. EDA takes `x_id`, and gives either that or the whole object under `x`. */
  links: Readonly<Record<string, string>>;
  /** What EDA needs in a create even if it is empty. */
  defaults?: Fields;
  /** Gives the further fields of a row. */
  read?(row: Item): Fields;
  /** Gives the body as EDA takes it, apart from its references. */
  write?(body: Fields): Fields;
}

const organization = 'organizations';
const eda_credential = 'credentials';

/** The lists, under names in the controller's style. `eda:credentials` is the adapted `eda:eda-credentials`. */
export const LISTS: Readonly<Record<string, EdaList>> = {
  organizations: { path: 'organizations', type: 'organization', links: {} },
  credential_types: { path: 'credential-types', type: 'eda_credential_type', links: {}, defaults: { injectors: {} } },
  credentials: {
    path: 'eda-credentials',
    type: 'eda_credential',
    links: { organization, credential_type: 'credential_types' },
    defaults: { inputs: {} },
  },
  controller_tokens: { path: 'users/me/awx-tokens', type: 'eda_controller_token', links: {} },
  projects: {
    path: 'projects',
    type: 'eda_project',
    links: { organization, eda_credential, signature_validation_credential: eda_credential },
    // EDA masks only the password within the address, but the address can only be written whole.
    read: ({ proxy }) => (String(proxy).includes(MASK) ? { proxy: MASK } : {}),
  },
  decision_environments: {
    path: 'decision-environments',
    type: 'eda_decision_environment',
    links: { organization, eda_credential },
  },
  event_streams: {
    path: 'event-streams',
    type: 'eda_event_stream',
    links: { organization, eda_credential },
    read: ({ test_mode }) => ({ forward_events: !test_mode }),
    write: ({ forward_events, ...body }) =>
      forward_events === undefined ? body : { ...body, test_mode: !forward_events },
  },
  rulebook_activations: {
    path: 'activations',
    type: 'eda_rulebook_activation',
    links: {
      organization,
      project: 'projects',
      decision_environment: 'decision_environments',
      awx_token: 'controller_tokens',
      rule_engine_credential: eda_credential,
    },
  },
};
