import type { Fields } from '../../base/values.ts';
import { titleOf } from '../engine/views.ts';

const HASHICORP =
  'url! token* cacert role_id secret_id* client_cert_public client_cert_private* client_cert_role namespace kubernetes_role username password* default_auth_path=approle';
const SSH_KEY = 'ssh_key_data* ssh_key_unlock*';
const LOGIN = 'username! password*!';

/**
 * Namespace, kind, name, inputs and, for a secret store, the metadata of a lookup.
 * After a field's id: `*` secret, `!` required, `?` boolean, `^` may be asked at launch, `=default` or `=choice|choice`.
 */
// biome-ignore format: one type a line
const TYPES: [string, string, string, string, string?][] = [
  ['ssh', 'ssh', 'Machine', 'username password*^ ssh_key_data* ssh_public_key_data* ssh_key_unlock*^ become_method become_username become_password*^'],
  ['scm', 'scm', 'Source Control', `username password* ${SSH_KEY}`],
  ['vault', 'vault', 'Vault', 'vault_password*!^ vault_id'],
  ['net', 'net', 'Network', `username! password* ${SSH_KEY} authorize? authorize_password*`],
  ['aws', 'cloud', 'Amazon Web Services', `${LOGIN} security_token*`],
  ['openstack', 'cloud', 'OpenStack', `${LOGIN} host! project! project_domain_name domain region verify_ssl?=true`],
  ['vmware', 'cloud', 'VMware vCenter', `host! ${LOGIN}`],
  ['satellite6', 'cloud', 'Red Hat Satellite 6', `host! ${LOGIN}`],
  ['gce', 'cloud', 'Google Compute Engine', 'username! project ssh_key_data*!'],
  ['azure_rm', 'cloud', 'Microsoft Azure Resource Manager', 'subscription! username password* client secret* tenant cloud_environment'],
  ['github_token', 'token', 'GitHub Personal Access Token', 'token*!'],
  ['gitlab_token', 'token', 'GitLab Personal Access Token', 'token*!'],
  ['bitbucket_dc_token', 'token', 'Bitbucket Data Center HTTP Access Token', 'token*!'],
  ['insights', 'insights', 'Insights', LOGIN],
  ['rhv', 'cloud', 'Red Hat Virtualization', `host! ${LOGIN} ca_file`],
  ['controller', 'cloud', 'Red Hat Ansible Automation Platform', 'host! username password* oauth_token* verify_ssl?'],
  ['kubernetes_bearer_token', 'kubernetes', 'OpenShift or Kubernetes API Bearer Token', 'host! bearer_token*! verify_ssl?=true ssl_ca_cert*'],
  ['registry', 'registry', 'Container Registry', 'host! username password* verify_ssl?=true'],
  ['galaxy_api_token', 'galaxy', 'Ansible Galaxy/Automation Hub API Token', 'url! auth_url token*'],
  ['gpg_public_key', 'cryptography', 'GPG Public Key', 'gpg_public_key*!'],
  ['terraform', 'cloud', 'Terraform backend configuration', 'configuration*! gce_credentials*'],
  ['aim', 'external', 'CyberArk Central Credential Provider Lookup', 'url! webservice_id app_id*! client_key* client_cert* verify?=true', 'object_query! object_query_format=Exact|Regexp object_property reason'],
  ['aws_secretsmanager_credential', 'external', 'AWS Secrets Manager lookup', 'aws_access_key! aws_secret_key*!', 'region_name! secret_name!'],
  ['azure_kv', 'external', 'Microsoft Azure Key Vault', 'url! client! secret*! tenant! cloud_name=AzureCloud|AzureUSGovernment|AzureGermanCloud|AzureChinaCloud', 'secret_field! secret_version'],
  ['centrify_vault_kv', 'external', 'Centrify Vault Credential Provider Lookup', 'url! client_id! client_password*! oauth_application_id=awx oauth_scope=awx', 'account-name! system-name!'],
  ['conjur', 'external', 'CyberArk Conjur Secrets Manager Lookup', 'url! api_key*! account! username! cacert', 'secret_path secret_version'],
  ['hashivault_kv', 'external', 'HashiCorp Vault Secret Lookup', `${HASHICORP} api_version!=v1|v2`, 'secret_backend secret_path! auth_path secret_key! secret_version'],
  ['hashivault_ssh', 'external', 'HashiCorp Vault Signed SSH', HASHICORP, 'public_key! secret_path! auth_path role! valid_principals'],
  ['thycotic_dsv', 'external', 'Thycotic DevOps Secrets Vault', 'tenant! tld=com|ca|com.au|eu client_id! client_secret*!', 'path! secret_field! secret_decoding!'],
  ['thycotic_tss', 'external', 'Thycotic Secret Server', 'server_url! username! domain password*!', 'secret_id! secret_field!'],
];

const idOf = (spec: string): string => spec.replace(/[*!?^=].*/, '');

function fieldOf(spec: string): Fields {
  const id = idOf(spec);
  const values = spec.split('=')[1]?.split('|') ?? [];
  const isFlag = spec.includes('?');
  return {
    id,
    label: titleOf(id),
    type: isFlag ? 'boolean' : 'string',
    ...(spec.includes('*') && { secret: true }),
    ...(spec.includes('^') && { ask_at_runtime: true }),
    ...(id === 'ssh_key_data' && { format: 'ssh_private_key', multiline: true }),
    ...(values.length && { default: isFlag || values[0] }),
    ...(values.length > 1 && { choices: values }),
  };
}

export const MANAGED_CREDENTIAL_TYPES: Fields[] = TYPES.map(([namespace, kind, name, fields, metadata]) => {
  const required = `${fields} ${metadata ?? ''}`.split(' ').filter((spec) => spec.includes('!'));
  const inputs = {
    fields: fields.split(' ').map(fieldOf),
    ...(metadata && { metadata: metadata.split(' ').map(fieldOf) }),
    ...(required.length && { required: required.map(idOf) }),
  };
  return { namespace, kind, name, inputs, managed: true };
});
