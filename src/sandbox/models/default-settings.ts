import { type Fields, own } from '../../base/values.ts';
import { each, type Store } from '../engine/schema.ts';

function under(prefix: string, settings: Fields): Fields {
  return Object.fromEntries(Object.entries(settings).map(([name, value]) => [`${prefix}_${name}`, value]));
}

/** A single sign-on provider, with its further text settings. */
function social(provider: string, texts = '', more: Fields = {}): Fields {
  const common = { ...each(`CALLBACK_URL KEY SECRET ${texts}`.trim(), ''), ...each('ORGANIZATION_MAP TEAM_MAP', null) };
  return under(`SOCIAL_AUTH_${provider}`, { ...common, ...more });
}

const LDAP: Fields = {
  ...each('SERVER_URI BIND_DN BIND_PASSWORD', ''),
  ...each('USER_DN_TEMPLATE REQUIRE_GROUP DENY_GROUP', null),
  ...each('USER_SEARCH GROUP_SEARCH', []),
  ...each('USER_ATTR_MAP USER_FLAGS_BY_GROUP ORGANIZATION_MAP TEAM_MAP', {}),
  START_TLS: false,
  CONNECTION_OPTIONS: { OPT_REFERRALS: 0, OPT_NETWORK_TIMEOUT: 30 },
  GROUP_TYPE: 'MemberDNGroupType',
  GROUP_TYPE_PARAMS: { member_attr: 'member', name_attr: 'cn' },
};

const AD_HOC_COMMANDS =
  'command shell yum apt apt_key apt_repository apt_rpm service group user mount ping selinux setup win_ping win_service win_updates win_group win_user';

/** By category. */
export const DEFAULT_SETTINGS: Record<string, Fields> = {
  authentication: {
    ...each('ALLOW_METRICS_FOR_ANONYMOUS_USERS ALLOW_OAUTH2_FOR_EXTERNAL_USERS DISABLE_LOCAL_AUTH', false),
    ...under('LOCAL_PASSWORD_MIN', each('DIGITS LENGTH SPECIAL UPPER', 0)),
    ...under('SOCIAL_AUTH', { ...each('ORGANIZATION_MAP TEAM_MAP USER_FIELDS', null), USERNAME_IS_FULL_EMAIL: false }),
    AUTHENTICATION_BACKENDS: [],
    AUTH_BASIC_ENABLED: true,
    LOGIN_REDIRECT_OVERRIDE: '',
    OAUTH2_PROVIDER: {
      ACCESS_TOKEN_EXPIRE_SECONDS: 31536000000,
      AUTHORIZATION_CODE_EXPIRE_SECONDS: 600,
      REFRESH_TOKEN_EXPIRE_SECONDS: 2628000,
    },
    SESSIONS_PER_USER: -1,
    SESSION_COOKIE_AGE: 1800,
  },
  'azuread-oauth2': social('AZUREAD_OAUTH2'),
  bulk: under('BULK', { HOST_MAX_CREATE: 100, HOST_MAX_DELETE: 250, JOB_MAX_LAUNCH: 100 }),
  debug: { ...each('AWX_CLEANUP_PATHS RECEPTOR_RELEASE_WORK', true), AWX_REQUEST_PROFILE: false },
  github: social('GITHUB'),
  'github-enterprise': social('GITHUB_ENTERPRISE', 'URL API_URL'),
  'github-enterprise-org': social('GITHUB_ENTERPRISE_ORG', 'URL API_URL NAME'),
  'github-enterprise-team': social('GITHUB_ENTERPRISE_TEAM', 'URL API_URL ID'),
  'github-org': social('GITHUB_ORG', 'NAME'),
  'github-team': social('GITHUB_TEAM', 'ID'),
  'google-oauth2': social('GOOGLE_OAUTH2', '', { AUTH_EXTRA_ARGUMENTS: {}, WHITELISTED_DOMAINS: [] }),
  jobs: {
    ...each('AWX_COLLECTIONS_ENABLED AWX_ROLES_ENABLED', true),
    ...each('AWX_MOUNT_ISOLATED_PATHS_ON_K8S AWX_SHOW_PLAYBOOK_LINKS GALAXY_IGNORE_CERTS PROJECT_UPDATE_VVV', false),
    ...each('ANSIBLE_FACT_CACHE_TIMEOUT AWX_RUNNER_KEEPALIVE_SECONDS', 0),
    ...under('DEFAULT', each('INVENTORY_UPDATE_TIMEOUT JOB_IDLE_TIMEOUT JOB_TIMEOUT PROJECT_UPDATE_TIMEOUT', 0)),
    AD_HOC_COMMANDS: AD_HOC_COMMANDS.split(' '),
    ALLOW_JINJA_IN_EXTRA_VARS: 'template',
    AWX_ANSIBLE_CALLBACK_PLUGINS: [],
    AWX_ISOLATION_BASE_PATH: '/tmp',
    AWX_ISOLATION_SHOW_PATHS: ['/etc/pki/ca-trust', '/usr/share/pki'].map((path) => `${path}:${path}:O`),
    AWX_TASK_ENV: {},
    DEFAULT_CONTAINER_RUN_OPTIONS: ['--network', 'slirp4netns:enable_ipv6=true'],
    EVENT_STDOUT_MAX_BYTES_DISPLAY: 1024,
    GALAXY_TASK_ENV: { ANSIBLE_FORCE_COLOR: 'false', GIT_SSH_COMMAND: 'ssh -o StrictHostKeyChecking=no' },
    MAX_FORKS: 200,
    MAX_WEBSOCKET_EVENT_RATE: 30,
    SCHEDULE_MAX_JOBS: 10,
    STDOUT_MAX_BYTES_DISPLAY: 2 ** 20,
  },
  ldap: Object.assign({}, ...['', '_1', '_2', '_3', '_4', '_5'].map((server) => under(`AUTH_LDAP${server}`, LDAP))),
  logging: {
    API_400_ERROR_LOG_FORMAT:
      'status {status_code} received by user {user_name} attempting to access {url_path} from {remote_addr}',
    ...under('LOG_AGGREGATOR', {
      ...each('ENABLED INDIVIDUAL_FACTS RSYSLOGD_DEBUG', false),
      ...each('HOST PORT TYPE', null),
      ...each('USERNAME PASSWORD TOWER_UUID', ''),
      ACTION_MAX_DISK_USAGE_GB: 1,
      ACTION_QUEUE_SIZE: 2 ** 17,
      LEVEL: 'INFO',
      LOGGERS: ['awx', 'activity_stream', 'job_events', 'system_tracking', 'broadcast_websocket'],
      MAX_DISK_USAGE_PATH: '/var/lib/awx',
      PROTOCOL: 'https',
      TCP_TIMEOUT: 5,
      VERIFY_CERT: true,
    }),
  },
  'named-url': each('NAMED_URL_FORMATS NAMED_URL_GRAPH_NODES', {}),
  oidc: under('SOCIAL_AUTH_OIDC', { KEY: null, SECRET: '', OIDC_ENDPOINT: '', VERIFY_SSL: true }),
  radius: under('RADIUS', { SERVER: '', PORT: 1812, SECRET: '' }),
  saml: {
    SAML_AUTO_CREATE_OBJECTS: true,
    ...under('SOCIAL_AUTH_SAML', {
      ...each('CALLBACK_URL METADATA_URL SP_ENTITY_ID SP_PRIVATE_KEY SP_PUBLIC_CERT', ''),
      ...each('EXTRA_DATA SP_EXTRA ORGANIZATION_MAP TEAM_MAP', null),
      ...each('ENABLED_IDPS ORG_INFO SUPPORT_CONTACT TECHNICAL_CONTACT', {}),
      ...each('ORGANIZATION_ATTR TEAM_ATTR USER_FLAGS_BY_ATTR', {}),
      SECURITY_CONFIG: { requestedAuthnContext: false },
    }),
  },
  system: {
    ...each('ACTIVITY_STREAM_ENABLED MANAGE_ORGANIZATION_AUTH ORG_ADMINS_CAN_SEE_ALL_USERS UI_NEXT', true),
    ...each('ACTIVITY_STREAM_ENABLED_FOR_INVENTORY_SYNC INSIGHTS_TRACKING_STATE IS_K8S', false),
    ...each('CSRF_TRUSTED_ORIGINS CUSTOM_VENV_PATHS PROXY_IP_ALLOWED_LIST', []),
    ...each('CLEANUP_HOST_METRICS_LAST_TS HOST_METRIC_SUMMARY_TASK_LAST_TS DEFAULT_EXECUTION_ENVIRONMENT', null),
    ...each('REDHAT_USERNAME REDHAT_PASSWORD SUBSCRIPTIONS_USERNAME SUBSCRIPTIONS_PASSWORD', ''),
    ...under('AUTOMATION_ANALYTICS', {
      GATHER_INTERVAL: 14400,
      LAST_ENTRIES: '',
      LAST_GATHER: null,
      URL: 'https://example.com',
    }),
    DEFAULT_CONTROL_PLANE_QUEUE_NAME: 'controlplane',
    DEFAULT_EXECUTION_QUEUE_NAME: 'default',
    INSTALL_UUID: '00000000-0000-0000-0000-000000000000',
    LICENSE: {},
    REMOTE_HOST_HEADERS: ['REMOTE_ADDR', 'REMOTE_HOST'],
    SUBSCRIPTION_USAGE_MODEL: '',
    TOWER_URL_BASE: 'https://towerhost',
  },
  tacacsplus: under('TACACSPLUS', {
    ...each('HOST SECRET', ''),
    AUTH_PROTOCOL: 'ascii',
    PORT: 49,
    REM_ADDR: false,
    SESSION_TIMEOUT: 5,
  }),
  ui: {
    ...each('CUSTOM_LOGIN_INFO CUSTOM_LOGO', ''),
    MAX_UI_JOB_EVENTS: 4000,
    PENDO_TRACKING_STATE: 'off',
    UI_LIVE_UPDATES_ENABLED: true,
  },
};

export const ALL_SETTINGS: Fields = Object.assign({}, ...Object.values(DEFAULT_SETTINGS));

export function setting(store: Store, name: string): unknown {
  if (Object.hasOwn(store.settings, name)) return store.settings[name];
  return own(store.api.newerSettings ?? {}, name) ?? own(ALL_SETTINGS, name);
}
