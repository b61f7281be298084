import type { Models } from '../engine/schema.ts';
import { ACCOUNTS } from './accounts.ts';
import { AD_HOC } from './ad-hoc.ts';
import { CREDENTIAL_TYPES } from './credential-types.ts';
import { CREDENTIALS } from './credentials.ts';
import { EVENTS } from './events.ts';
import { HOSTS } from './hosts.ts';
import { INFRASTRUCTURE } from './infrastructure.ts';
import { INVENTORIES } from './inventories.ts';
import { INVENTORY_SOURCES } from './inventory-sources.ts';
import { JOB_TEMPLATES } from './job-templates.ts';
import { NOTIFICATIONS } from './notifications.ts';
import { PROJECTS } from './projects.ts';
import { withReverseRelations } from './reverse.ts';
import { ROLE_DEFINITIONS } from './role-definitions.ts';
import { ROLES } from './roles.ts';
import { SCHEDULES } from './schedules.ts';
import { UNIFIED } from './unified.ts';
import { WORKFLOW_JOBS } from './workflow-jobs.ts';
import { WORKFLOWS } from './workflows.ts';

/** Every model, under its plural endpoint. */
export const MODELS: Models = withReverseRelations({
  ...ACCOUNTS,
  ...AD_HOC,
  ...CREDENTIAL_TYPES,
  ...CREDENTIALS,
  ...EVENTS,
  ...HOSTS,
  ...INFRASTRUCTURE,
  ...INVENTORIES,
  ...INVENTORY_SOURCES,
  ...JOB_TEMPLATES,
  ...NOTIFICATIONS,
  ...PROJECTS,
  ...ROLE_DEFINITIONS,
  ...ROLES,
  ...SCHEDULES,
  ...UNIFIED,
  ...WORKFLOW_JOBS,
  ...WORKFLOWS,
});
