// What the gateway's roles can allow. From AAP 2.6 on it also keeps the roles of the controller and of EDA.
import { type Fields, mapValues } from '../../base/values.ts';
import type { Row, Store } from '../engine/schema.ts';
import * as controller from '../models/role-definitions.ts';
import { platformOf } from '../platform/shared.ts';

const shared = (actions: string): string[] => actions.split(' ').map((action) => `shared.${action}`);

const ON_TEAM = shared('view_team member_team change_team delete_team');
const ON_ORGANIZATION = [
  ...shared('view_organization member_organization change_organization delete_organization add_team'),
  ...ON_TEAM,
];

/** By EDA's name for a kind of object: its table, its name in roles, and what can be permitted beside the usual. */
const EDA: Record<string, [string, string, ...string[]]> = {
  activation: ['activations', 'Activation', 'enable', 'disable', 'restart'],
  decisionenvironment: ['decision-environments', 'Decision Environment'],
  edacredential: ['eda-credentials', 'EDA Credential'],
  eventstream: ['event-streams', 'Event Stream'],
  project: ['projects', 'EDA Project', 'sync'],
};

const keepsAllRoles = (store: Store): boolean => platformOf(store).version !== '2.5';

/** What a definition may allow, by content type. */
export function allowedPermissions(store: Store): Record<string, string[]> {
  if (!keepsAllRoles(store)) return { 'shared.organization': ON_ORGANIZATION, 'shared.team': ON_TEAM };
  const awx = controller.allowedPermissions(platformOf(store).controller);
  const eda = mapValues(EDA, ([, , ...more], model) =>
    ['view', 'change', 'delete', ...more].map((action) => `eda.${action}_${model}`),
  );
  const inOrganization = Object.entries(eda).flatMap(([model, all]) => [`eda.add_${model}`, ...all]);
  return {
    ...awx,
    ...Object.fromEntries(Object.entries(eda).map(([model, all]) => [`eda.${model}`, all])),
    'shared.organization': [...new Set([...ON_ORGANIZATION, ...(awx['shared.organization'] ?? []), ...inOrganization])],
    'shared.team': ON_TEAM,
  };
}

/** An admin role on each of EDA's kinds, and one on all of that kind in an organization. */
function edaDefinitions(allowed: Record<string, string[]>): Fields[] {
  return Object.entries(EDA).flatMap(([model, [, title]]) => {
    const permissions = allowed[`eda.${model}`] ?? [];
    const wider = [...permissions, `eda.add_${model}`, 'shared.view_organization'];
    const name = title === 'EDA Project' ? 'EDA Organization Project' : `Organization ${title}`;
    return [
      { name: `${title} Admin`, content_type: `eda.${model}`, permissions, managed: true },
      { name: `${name} Admin`, content_type: 'shared.organization', permissions: wider, managed: true },
    ];
  });
}

export function managedDefinitions(store: Store): Fields[] {
  const allowed = allowedPermissions(store);
  const own = [
    ['Platform Auditor', null, allowed['shared.organization']?.filter((name) => name.includes('.view_'))],
    ['Team Member', 'shared.team', shared('view_team member_team')],
    ['Team Admin', 'shared.team', ON_TEAM],
    ['Organization Member', 'shared.organization', shared('view_organization member_organization')],
    ['Organization Admin', 'shared.organization', allowed['shared.organization']],
  ].map(([name, content_type, permissions]) => ({ name, content_type, permissions, managed: true }));
  const others = keepsAllRoles(store)
    ? [...controller.managedDefinitions(platformOf(store).controller), ...edaDefinitions(allowed)]
    : [];
  return [...own, ...others.filter(({ name, content_type }) => content_type && !own.some((one) => one.name === name))];
}

/** The object that an assignment is on, from the service that has it. */
export function objectOf(store: Store, contentType: unknown, id: number | undefined): Row | undefined {
  const [service, model = ''] = String(contentType).split('.');
  const { controller: awx, eda } = platformOf(store);
  if (service === 'shared') return store.get(`${model}s`, id);
  if (service === 'eda') return eda?.get(EDA[model]?.[0] ?? '', id);
  const table = Object.keys(awx.models).find((name) => awx.model(name).type.replaceAll('_', '') === model);
  return awx.get(table ?? '', id);
}
