import { NoServiceError } from '../../base/errors.ts';
import { hasStatus } from '../../http/index.ts';
import { Reader } from '../../read/index.ts';

/** Remembers what it could not read, so that a comparison does not take that for an empty list. */
export class GapReader extends Reader {
  /** By path: the server lacks it, or the login may not read it. */
  readonly gaps = new Map<string, 'missing' | 'forbidden'>();

  override async permitted<T>(what: string, reading: Promise<T>): Promise<T | undefined> {
    try {
      return await reading;
    } catch (error) {
      if (!hasStatus(error, 403, 404) && !(error instanceof NoServiceError)) throw error;
      this.gaps.set(what, hasStatus(error, 403) ? 'forbidden' : 'missing');
      return undefined;
    }
  }
}
