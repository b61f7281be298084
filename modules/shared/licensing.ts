import { dig, type Fields, TaskError, type TowerModule } from '../../src/kit.ts';

/** The licence in force; empty if the server needs one and has none. */
export async function licenseOf(module: TowerModule): Promise<Fields> {
  return (dig((await module.get_endpoint('config')).body, 'license_info') ?? {}) as Fields;
}

export function refuseIfOpen(license: Fields): void {
  if (license.license_type === 'open') {
    throw new TaskError('This server is AWX, which has an open licence and takes no subscription.');
  }
}
