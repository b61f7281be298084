import { isMap, parseVariables } from '../../src/kit.ts';

// The server moves a port from a host's name into its variables, so that is what must be compared.
const WITH_PORT = /^([^:]+):(\d+)$/;

export function withoutPort<T>(name: T): T | string {
  return WITH_PORT.exec(String(name))?.[1] ?? name;
}

/** The variables of a host whose name has a port, and otherwise undefined. */
export function variablesWithPort(name: unknown, variables: unknown): unknown {
  const port = WITH_PORT.exec(String(name))?.[2];
  const parsed = port && parseVariables(variables);
  return isMap(parsed) ? { ...parsed, ansible_ssh_port: Number(port) } : undefined;
}
