import { p } from '../params/index.ts';

export interface Settings {
  /** The base URL. */
  host: string;
  username?: string;
  password?: string;
  oauth_token?: string;
  verify_ssl: boolean;
  request_timeout: number;
  certificate?: string;
  client_cert?: string;
  client_key?: string;
  api_prefix?: string;
}

export type Key = keyof Settings;

/** What one source gives, and where exactly each value stands. */
export interface Layer {
  values: Partial<Settings>;
  sources: Partial<Record<Key, string>>;
}

export const DEFAULTS: Settings = { host: 'https://127.0.0.1', verify_ssl: true, request_timeout: 30 };

/** The options of every task that say where to connect and as whom. */
export const connectionParams = {
  controller_host: p.string({
    aliases: ['tower_host', 'aap_hostname', 'gateway_hostname'],
    help: 'Host name or URL of the server. https:// is assumed unless you write http://.',
  }),
  controller_username: p.string({
    aliases: ['tower_username', 'aap_username', 'gateway_username'],
    help: 'User to log in as.',
  }),
  controller_password: p.string({
    aliases: ['tower_password', 'aap_password', 'gateway_password'],
    secret: true,
    help: 'Password of that user.',
  }),
  controller_oauthtoken: p.raw({
    aliases: ['tower_oauthtoken', 'aap_token', 'gateway_token', 'controller_token'],
    secret: true,
    help: 'OAuth2 token to use instead of a username and password. It may be the whole result of the token module.',
  }),
  validate_certs: p.boolean({
    aliases: ['tower_verify_ssl', 'aap_validate_certs', 'gateway_validate_certs'],
    help: "Whether to check the server's TLS certificate.",
  }),
  request_timeout: p.number({
    aliases: ['aap_request_timeout', 'gateway_request_timeout'],
    help: 'Seconds to wait for a connection or a reply.',
  }),
  controller_config_file: p.string({
    aliases: ['tower_config_file', 'aap_config_file'],
    help: 'File of connection settings to read instead of the usual tower_cli.cfg files.',
  }),
  controller_certificate: p.string({ help: 'PEM file of the certificate authorities to trust.' }),
  controller_client_cert: p.string({ help: 'PEM file of a client certificate. It may hold the key too.' }),
  controller_client_key: p.string({ help: "PEM file of the client certificate's key." }),
  controller_api_prefix: p.string({
    help: 'Path of the API without v2/, such as /api/controller/. It is normally detected.',
  }),
};

export type Option = keyof typeof connectionParams;

function variables(suffix: string, ...aap: string[]): string[] {
  return [`TOWER_${suffix}`, `CONTROLLER_${suffix}`, ...aap];
}

/** Each setting's task option, and its environment variables, lowest first. */
export const NAMES: Record<Key, { option: Option; variables: string[] }> = {
  host: { option: 'controller_host', variables: variables('HOST', 'AAP_HOSTNAME') },
  username: { option: 'controller_username', variables: variables('USERNAME', 'AAP_USERNAME') },
  password: { option: 'controller_password', variables: variables('PASSWORD', 'AAP_PASSWORD') },
  oauth_token: { option: 'controller_oauthtoken', variables: variables('OAUTH_TOKEN', 'AAP_TOKEN') },
  verify_ssl: { option: 'validate_certs', variables: variables('VERIFY_SSL', 'AAP_VALIDATE_CERTS') },
  request_timeout: { option: 'request_timeout', variables: variables('REQUEST_TIMEOUT', 'AAP_REQUEST_TIMEOUT') },
  certificate: { option: 'controller_certificate', variables: variables('CERTIFICATE') },
  client_cert: { option: 'controller_client_cert', variables: variables('CLIENT_CERT') },
  client_key: { option: 'controller_client_key', variables: variables('CLIENT_KEY') },
  api_prefix: { option: 'controller_api_prefix', variables: ['CONTROLLER_OPTIONAL_API_URLPATTERN_PREFIX'] },
};

export const KEYS = Object.keys(NAMES) as Key[];
