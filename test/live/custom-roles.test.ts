import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { connect } from '../../src/index.ts';
import { pathsOn } from '../controllers/paths.ts';
import { assignmentsOn, customRoles } from '../sync/custom-roles.ts';
import { linesOf, syncOn } from '../sync/harness.ts';

const { CONTROLLER_HOST: url, CONTROLLER_USERNAME: username, CONTROLLER_PASSWORD: password } = process.env;
const org = `towerkit-roles-${Date.now().toString(36)}`;
const sync = syncOn({ url, username, password }, { retryDelay: undefined });
const files = customRoles(org);
let out: string;
const compat = () => sync.names('role_definitions/?name__endswith=Compat&managed=false');
let compatBefore: string[] = [];
const hasDefinitions = (await pathsOn(sync.api)).includes('role_definitions');

beforeAll(async () => {
  out = mkdtempSync(join(tmpdir(), 'towerkit-roles-'));
  compatBefore = await compat();
});

afterAll(async () => {
  rmSync(out, { recursive: true });
  await sync.apply({ ...files, controller_state: 'absent' });
  const made = (await compat()).filter((name) => !compatBefore.includes(name));
  await sync.apply({ controller_role_definitions: made.map((name) => ({ name, state: 'absent' })) });
}, 600_000);

const ifDefinitions = hasDefinitions ? test : test.skip;

ifDefinitions(
  'custom roles are applied, dumped, pruned and brought back by their dump',
  async () => {
    await sync.apply(files);
    const made = await assignmentsOn(sync, org);
    expect(made).toHaveLength(8);

    const tower = await connect({ config_file: '/dev/null' });
    await tower.dump({ organization: org, out }).finally(() => tower.close());
    // A server that mirrors roles both ways has the third one among the older roles.
    const mirrored = (await sync.names(`roles/?members__username=${org}-bob`)).length;
    const dumped = readFileSync(join(out, 'role_user_assignments.yml'), 'utf8');
    expect(dumped.match(/role_definition:/g)).toHaveLength(3 - mirrored);
    expect(linesOf(await sync.plan(out))).toEqual([]);

    // The list of definitions is left out, because its prune reaches unused definitions that others have made.
    const { controller_organizations, controller_roles } = files;
    const lists = { controller_role_user_assignments: [], controller_role_team_assignments: [] };
    await sync.apply({ controller_organizations, controller_roles, ...lists }, { prune: true });
    expect(await assignmentsOn(sync, org)).toEqual(made.filter((line) => /-ann: Inventory/.test(line)));

    await sync.apply(out);
    expect(await assignmentsOn(sync, org)).toEqual(made);
  },
  600_000,
);
