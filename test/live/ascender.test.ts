import { ascenderFiles, expectAscenderCarried } from '../controllers/ascender.ts';
import { pathsOn } from '../controllers/paths.ts';
import { Cli } from '../support/cli.ts';
import { syncOn } from '../sync/harness.ts';

const { CONTROLLER_HOST: url, CONTROLLER_USERNAME: username, CONTROLLER_PASSWORD: password } = process.env;
const server = { url, username, password, close: async () => {} };
const { api, apply } = syncOn(server);
const organization = `towerkit-own-${Date.now().toString(36)}`;
const files = ascenderFiles(organization, {
  credential_type: 'CIQ Ascender Automation Platform',
  inputs: { host: 'https://ascender.invalid' },
});

async function addRest() {
  const nodes = 'workflow_job_template_nodes';
  const query = `workflow_job_template__organization__name=${organization}&order_by=identifier`;
  const [ask, run] = (await api(`${nodes}/?${query}`)).results;
  const condition = { trigger: 'success', artifact_key: 'stage', operator: 'eq', expected_value: 'live' };
  await api(`${nodes}/${run.id}/condition_nodes/`, 'POST', { id: ask.id, ...condition });
  await api(`workflow_approval_templates/${ask.unified_job_template}/`, 'PATCH', { required_approvals: 2 });
}

((await pathsOn(api)).includes('workflow_approval_votes') ? test : test.skip)(
  "a dump carries Ascender's own fields, and warns of the rest",
  async () => {
    const cli = new Cli(server as never);
    try {
      await expectAscenderCarried(cli, files, addRest);
    } finally {
      await apply({ ...files, controller_state: 'absent' });
      await cli.close();
    }
  },
  1_800_000,
);
