import type { Environment } from './search.ts';

/** The variables that ansible.platform reads in preference to the usual ones. */
const USUAL_NAMES = {
  GATEWAY_HOSTNAME: 'AAP_HOSTNAME',
  GATEWAY_USERNAME: 'AAP_USERNAME',
  GATEWAY_PASSWORD: 'AAP_PASSWORD',
  GATEWAY_API_TOKEN: 'AAP_TOKEN',
  GATEWAY_VERIFY_SSL: 'AAP_VALIDATE_CERTS',
  GATEWAY_REQUEST_TIMEOUT: 'AAP_REQUEST_TIMEOUT',
};

/**
 * A task's `environment`, with the `GATEWAY_*` variables of the task and the run under their usual names. Only tasks
 * for the gateway read them, since other software uses such names too.
 */
export function withGatewayVariables(ofTask: Record<string, string>, ofRun: Environment): Record<string, string> {
  const renamed = Object.entries(USUAL_NAMES).flatMap(([name, usual]) => {
    const value = ofTask[name] ?? ofRun[name];
    return value ? [[usual, value]] : [];
  });
  return { ...ofTask, ...Object.fromEntries(renamed) };
}
