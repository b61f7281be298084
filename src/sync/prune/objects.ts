import { dig } from '../../base/paths.ts';
import { holderOf, type Kind, mayPrune } from '../../catalog/index.ts';
import { decodedOf, keyOf } from '../../core/index.ts';
import type { Estate, EstateObject } from '../../estate/index.ts';
import { mentionsOf, spellingsOf } from '../../params/index.ts';
import { type Claims, idOf } from '../claims.ts';

export const LEFT_ALONE = 'towerkit does not remove it by itself. Add it to the files, or remove it yourself.';

/** Finds the objects of an estate that the files neither declare nor refer to. */
export class StrayFinder {
  readonly #taken = new Set<string>();
  readonly #spared = new Set<string>();

  constructor(
    readonly estate: Estate,
    readonly claims: Claims,
    /** The objects that the files need, by type and id. */
    private readonly needed: ReadonlySet<string>,
    /** Is told of an object that the files do not declare and that stays all the same, and why. */
    private readonly onSpare: (object: EstateObject, why: string) => void,
    /** Every undeclared object that stays is told to `onSpare`, and not only those that are in doubt. */
    readonly exact: boolean,
    /** Is told of an undeclared object that an exact plan would delete, if the files did not still refer to it. */
    private readonly onReferred: (object: EstateObject) => void,
  ) {}

  /** True for an object that is already to be pruned. What it holds goes with it, and so do its roles. */
  readonly isTaken = ({ row }: EstateObject): boolean => this.#taken.has(idOf(row));

  /** True for an object that an exact plan lists as undeclared. What it holds stays too, and so do the roles on it. */
  readonly isLeftAlone = ({ row }: EstateObject): boolean => this.exact && this.#spared.has(idOf(row));

  /** True for an object that the files declare or refer to. */
  isNeeded({ row }: EstateObject): boolean {
    return this.needed.has(idOf(row));
  }

  spare(object: EstateObject, why: string): void {
    this.#spared.add(idOf(object.row));
    this.onSpare(object, why);
  }

  /** The objects of one kind that may be pruned. Ask for holders before what they hold. */
  async ofKind(kind: Kind): Promise<EstateObject[]> {
    if (kind.prune === false && (!this.exact || kind.endpoint === 'organizations')) return [];
    const settled = (holder: EstateObject): boolean => this.isTaken(holder) || this.isLeftAlone(holder);
    const candidates = kind.inline ? await this.#unlisted(kind) : await this.estate.objects(kind, settled);
    if (this.exact) await this.#tellReferred(candidates);
    return this.among(candidates);
  }

  /**
   * The strays of a kind whose holder is in no organization and is never pruned, such as the maps of an authenticator.
   * No declared organization reaches those, so a declared holder does.
   */
  async ofDeclaredHolders(kind: Kind): Promise<EstateObject[]> {
    const { estate, claims } = this;
    const holder = holderOf(kind) && estate.catalog.kind(holderOf(kind)?.endpoint ?? '');
    if (kind.prune === false || holder?.prune !== false || holder.endpoint === 'organizations') return [];
    const declared = (await estate.anywhere(holder.endpoint)).filter(({ row }) => {
      const entry = claims.declared.get(idOf(row));
      return entry && !entry.unpruned;
    });
    return this.among((await Promise.all(declared.map((one) => estate.heldBy(one, kind)))).flat());
  }

  /** Those of these objects that the files do not name, and whose kind lets them go. */
  async among(candidates: readonly EstateObject[]): Promise<EstateObject[]> {
    const { reader } = this.estate;
    const strays = candidates.filter((object) => !this.isNeeded(object) && !this.isTaken(object));
    const verdicts = await Promise.all(
      strays.map(
        async (stray) =>
          (await this.#unseenHome(stray)) ??
          mayPrune(stray.kind, stray.row, (path) => reader.list(path), { exact: this.exact }),
      ),
    );
    for (const [index, stray] of strays.entries()) {
      const verdict = verdicts[index];
      // What the server makes together with another object, such as a constructed inventory's source, is no drift.
      const madeByServer = stray.kind.prune !== false && holderOf(stray.kind) !== undefined;
      if (typeof verdict === 'string') this.spare(stray, verdict);
      else if (!verdict && this.exact && !madeByServer) this.spare(stray, LEFT_ALONE);
    }
    return strays.filter((_, index) => verdicts[index] === true);
  }

  take({ row }: EstateObject): void {
    this.#taken.add(idOf(row));
  }

  async #tellReferred(candidates: readonly EstateObject[]): Promise<void> {
    const { claims, estate } = this;
    for (const object of candidates.filter((one) => this.isNeeded(one) && !claims.declared.has(idOf(one.row)))) {
      const verdict = await mayPrune(object.kind, object.row, (path) => estate.reader.list(path), { exact: true });
      if (verdict === true) this.onReferred(object);
    }
  }

  /** An exact plan keeps out of the undeclared organizations that it sees. This says why another one's object stays too. */
  async #unseenHome({ organization: id }: EstateObject): Promise<string | undefined> {
    if (!this.exact || !id || (await this.estate.anywhere('organizations', { id })).length) return undefined;
    return 'Its organization is not declared, and is hidden from this login or is unknown to the gateway.';
  }

  /** The objects that their holder's item leaves out of its list, such as a node that is not in `workflow_nodes`. */
  async #unlisted(kind: Kind): Promise<EstateObject[]> {
    const { estate, claims } = this;
    const holders = await estate.objects(estate.catalog.kind(holderOf(kind)?.endpoint ?? ''));
    const lists = holders.map(async (holder) => {
      const entry = claims.declared.get(idOf(holder.row));
      const args = entry ? decodedOf(entry).args : {};
      const listed = args[kind.inline ?? ''];
      if (!entry || entry.unpruned || !Array.isArray(listed) || args.state === 'exists') return [];
      // An empty text decodes to an empty list, but only [] says that there should be none.
      const written = Object.entries(entry.args).find(
        ([key]) => spellingsOf(entry.module.params).get(key) === kind.inline,
      );
      if (!listed.length && !Array.isArray(written?.[1])) return [];
      const mentioned = mentionsOf(entry.module.params, args).filter(({ endpoint }) => endpoint === kind.endpoint);
      const names = [...listed.map((one) => dig(one, kind.nameField)), ...mentioned.map(({ ref }) => ref)].map(keyOf);
      // A name that comes from a reference could be any.
      if (names.includes(undefined)) return [];
      return (await estate.heldBy(holder, kind)).filter(({ name }) => !names.includes(name));
    });
    return (await Promise.all(lists)).flat();
  }
}
