import type { Problem } from '../../base/errors.ts';
import type { Item } from '../../base/items.ts';
import { Claims } from '../claims.ts';
import type { Config } from '../config.ts';
import type { ConfigEntry } from '../entry.ts';
import type { UncheckedItem } from '../findings.ts';
import type { Proposal } from './proposal.ts';
import type { Remainder } from './report.ts';
import type { Server } from './server.ts';

/** What one round of a pull finds, in the files as the earlier rounds have left them. */
export class Findings {
  readonly proposals: Proposal[] = [];
  /** What the files declare and the server lacks, unless it is to be removed. */
  readonly missing: Remainder[] = [];
  /** What differs, and no edit can mend. */
  readonly left: Remainder[] = [];
  readonly unchecked: UncheckedItem[] = [];
  /** Mistakes in the files. Any of them stops the pull. */
  readonly problems: Problem[] = [];
  /** The object that each entry declares or, for a grant, one that it is on. */
  readonly objects = new Map<ConfigEntry, Item>();
  readonly claims: Claims;

  constructor(
    readonly server: Server,
    readonly config: Config,
    private readonly prune: boolean,
  ) {
    this.claims = new Claims(config.entries);
  }

  /** Lists something that the server lacks, and gives true instead if it is to be removed. */
  lacks(what: Omit<Remainder, 'msg'>, doubt?: string): boolean {
    const why = this.server.seesAll ? doubt : 'this login does not see everything';
    if (this.prune && !why) return true;
    const msg = why
      ? `It was not found, but it stays even with --prune: ${why}.`
      : 'It is not on the server. With --prune, pull removes it from the file.';
    this.missing.push({ ...what, msg });
    return false;
  }
}
