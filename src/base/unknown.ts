import { InputError } from './errors.ts';
import { Reference } from './references.ts';

/** Stands for a value that validation cannot have, such as a secret or the server's answer. It passes every check. */
export const UNKNOWN: Reference = new Reference('unknown', []);

/** Stops whatever needs such a value. What it would have given is then unknown too, and is no mistake. */
export class UnknownError extends InputError {
  constructor(
    ...[problems = 'this value is not known yet.', location]: Partial<ConstructorParameters<typeof InputError>>
  ) {
    super(problems, location);
  }
}

export async function orUnknown(work: () => unknown): Promise<unknown> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof UnknownError) return UNKNOWN;
    throw error;
  }
}

/** The warning for a vault that is passed over. */
export function skippedVault({ problems }: InputError): string {
  const file = problems[0]?.location?.file;
  return `${file}: is a vault, and is skipped since there is no password. Undefined variables are not reported.`;
}
