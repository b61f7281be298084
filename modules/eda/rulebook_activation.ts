import {
  asMaps,
  defineResource,
  type Fields,
  type Form,
  InputError,
  type Item,
  isMap,
  MASK,
  mapValues,
  p,
  parseVariables,
  type TowerModule,
  toJson,
  unordered,
} from '../../src/kit.ts';
import { ACTIVATIONS, credentialEffects, edit } from './activation-writes.ts';
import { PROJECTS } from './imports.ts';
import { mapping, namedMappings, rulebookIn, storedRulebook } from './rulebooks.ts';
import { lacking, leaveOutLacking, organization, prune } from './shared.ts';

const NEWER_FIELDS = ['restart_on_project_update', 'enable_persistence', 'rule_engine_credential'];

const isVaulted = (value: unknown): boolean => typeof value === 'string' && value.includes('$ANSIBLE_VAULT;');

/** The server masks a variable that is vaulted text, and nothing else. */
const variables: Form = {
  view(value): unknown {
    const parsed = parseVariables(value);
    return isMap(parsed) ? mapValues(parsed, (one) => (isVaulted(one) ? MASK : one)) : parsed;
  },
  encode: toJson,
  unmasked: true,
};

/** A masked variable can neither be compared nor be sent back. */
function checkVaulted(module: TowerModule, { name, extra_vars }: Fields, writing: boolean): void {
  const values = Object.values(extra_vars ?? {});
  if (writing && values.includes(MASK))
    throw new InputError([{ path: ['extra_vars'], message: `holds ${MASK}. Write the vaulted text in its place.` }]);
  if (!writing && values.some((value) => value === MASK || isVaulted(value)))
    module.warn_unchecked('secret', `The server masks the vaulted variables of "${name}", so they were not compared.`);
}

const byStream: Form = {
  view: (value) => asMaps(value).toSorted((a, b) => (String(a.event_stream) < String(b.event_stream) ? -1 : 1)),
};

/** On Kubernetes, the server names the service after the activation unless it is given a name. */
function serverFields(row: Item): string[] {
  const madeUp =
    row.k8s_service_name ===
    String(row.name)
      .toLowerCase()
      .replace(/[._\s+]/g, '-');
  return [...lacking(row, NEWER_FIELDS), ...(madeUp ? ['k8s_service_name'] : [])];
}

export const eda_rulebook_activation = defineResource({
  service: 'eda',
  endpoint: 'rulebook_activations',
  summary: 'Create, update, enable, disable or delete a rulebook activation.',
  identity: ['name'],
  neededToCreate: ['organization', 'project', 'rulebook', 'decision_environment'],
  list: {
    name: 'rulebook_activations',
    rank: 460,
    perEnvironment: true,
    renames: { is_enabled: 'enabled' },
    ignores: ['status', 'scm_branch'],
  },
  traits: {
    fates: {
      organization: 'deleted',
      decision_environment: 'refused',
      eda_credentials: 'refused',
      event_streams: 'refused',
    },
    forms: { extra_vars: variables, eda_credentials: unordered, event_streams: byStream },
    deletedLater: true,
    writtenAfter: ['job_templates', 'workflow_job_templates'],
    serverFields,
    assignable: true,
    model: 'activation',
    prune,
  },
  params: {
    name: p.name({ required: true, help: 'Name of the activation.' }),
    organization,
    description: p.string({ help: 'Description of the activation.' }),
    project: p.ref(PROJECTS, { aliases: ['project_name'], help: 'Project that has the rulebook.' }),
    rulebook: p.string({ aliases: ['rulebook_name'], help: 'File name of the rulebook, such as alerts.yml.' }),
    decision_environment: p.ref('eda:decision_environments', {
      aliases: ['decision_environment_name'],
      help: 'Image in which it runs.',
    }),
    enabled: p.boolean({ default: true, field: 'is_enabled', help: 'Whether the activation runs.' }),
    extra_vars: p.map({ help: 'Variables for the rulebook. This replaces the whole stored value.' }),
    eda_credentials: p.refs('eda:credentials', { aliases: ['credentials'], help: 'Credentials for the rulebook.' }),
    event_streams: p.list(mapping, { help: "Event streams that take the place of the rulebook's sources." }),
    awx_token: p.ref('eda:controller_tokens', {
      aliases: ['awx_token_name', 'token'],
      help: 'Stored controller token with which it launches jobs, instead of a credential.',
    }),
    restart_policy: p.choice(['on-failure', 'always', 'never'], {
      initial: 'on-failure',
      help: 'When the server starts it again after it has ended.',
    }),
    log_level: p.choice(['debug', 'info', 'error'], { initial: 'error', help: 'How much it logs.' }),
    k8s_service_name: p.string({ help: "On Kubernetes, the name of the service for the rulebook's ports." }),
    skip_audit_events: p.boolean({ help: 'Keep no record of the rules that fire.' }),
    restart_on_project_update: p.boolean({ help: 'Restart it when a sync changes its rulebook.' }),
    enable_persistence: p.boolean({ help: "Keep the rule engine's state across restarts." }),
    rule_engine_credential: p.ref('eda:credentials', {
      aliases: ['rule_engine_credential_id'],
      help: 'Credential for the database that keeps that state.',
    }),
    restart: p.boolean({ default: false, field: false, help: 'Restart it even if nothing changed.' }),
    swap_single_source: p.boolean({
      field: false,
      help: 'Ignored, with a warning, so that old playbooks still run: event_streams says which source is replaced.',
      obsolete: 'has no effect, since event_streams says which source is replaced.',
    }),
    state: p.choice(['present', 'absent', 'exists', 'enforced', 'enabled', 'disabled'], {
      default: 'present',
      field: false,
      help: 'present, absent, exists and enforced work as for other objects. enabled and disabled create or update it, and also turn it on or off.',
    }),
  },
  prepare: (args) => (/abled$/.test(args.state) ? { ...args, enabled: args.state === 'enabled' } : args),
  async run({ module, args, existing, fields, associations }) {
    const findRulebook = async (): Promise<Item | undefined> => {
      const project = (fields.project ?? (await module.get_one(PROJECTS, { id: existing?.project }))) as Item | null;
      if (!project)
        throw new InputError([
          {
            path: ['project'],
            message: 'is needed, since the old one is gone. Name the project that has the rulebook now.',
          },
        ]);
      return rulebookIn(module, project, String(args.rulebook ?? existing?.rulebook));
    };
    const findRunning = async (): Promise<Item | undefined> => {
      const { project, rulebook } = fields;
      if (!existing || module.compare_fields(ACTIVATIONS, existing, { project, rulebook }).length) return undefined;
      return storedRulebook(module, Number(existing.project), String(existing.rulebook));
    };
    const credentials = associations.eda_credentials as Item[] | undefined;
    fields.eda_credentials = credentials && [...new Set(credentials.map(({ name }) => name))];
    fields.event_streams =
      args.event_streams && (await namedMappings(module, args.event_streams, findRulebook, findRunning));
    const on_create = leaveOutLacking(module, existing, fields, NEWER_FIELDS);

    const changes = module.compare_fields(ACTIVATIONS, existing ?? {}, { ...fields, is_enabled: undefined });
    const paths = changes.map(({ path }) => path);
    const differs = (field: string): boolean => paths.some((path) => path.split(/[.[]/)[0] === field);
    if (differs('project') || differs('rulebook')) await findRulebook();
    checkVaulted(module, args, differs('extra_vars'));

    const held =
      existing && differs('eda_credentials') ? await module.get_members(ACTIVATIONS, existing, 'eda_credentials') : [];
    const effects = credentialEffects(held, credentials ?? []);
    if (!existing) {
      const { item } = await module.create_if_needed(ACTIVATIONS, null, fields, {
        effects,
        on_create,
        handle_response: false,
      });
      return module.finish({ id: item.id });
    }
    await edit(module, existing, fields, paths, effects);
    if (args.restart && args.enabled && existing.is_enabled && !paths.length) {
      const change = { type: 'eda_rulebook_activation_restart', name: String(existing.name), fields: [] };
      await module.post_endpoint(`${ACTIVATIONS}/${existing.id}/restart`, {}, { change });
    }
    return module.finish({ id: existing.id });
  },
  examples: [
    {
      title: 'Run a rulebook on the events of a stream',
      args: {
        name: 'React to alerts',
        organization: 'Default',
        project: 'Site rulebooks',
        rulebook: 'alerts.yml',
        decision_environment: 'Rulebook image',
        event_streams: [{ event_stream: 'Alerts', source_name: 'events' }],
        extra_vars: { severity: 'high' },
      },
    },
  ],
});
