import { statSync } from 'node:fs';
import { dirname } from 'node:path';
import { InputError, messageOf } from '../../base/errors.ts';
import { decodeText, readBytes, replaceFiles } from '../../base/files.ts';
import { isVaultText } from '../../base/vault.ts';
import { makeFolder } from '../../estate/dump/folders.ts';
import { renderValue } from '../../estate/dump/write.ts';
import { type Edit, EditableText, edited } from './text/index.ts';

const BOM = Buffer.from('\ufeff');

interface Draft {
  /** What is on the disk. A new file has nothing. */
  bytes: Buffer | undefined;
  /** Without any byte order mark. */
  original: string;
  text: string;
  editable?: EditableText | undefined;
}

/** The variable files as they would be after a pull. Nothing reaches the disk until `save`. */
export class Drafts {
  /** By file, why it cannot be edited safely. */
  readonly refused = new Map<string, string>();
  readonly #drafts = new Map<string, Draft>();

  /** Gives a file's present draft. The disk is read only once, so that every round sees the same. */
  readonly read = (file: string): string => {
    if (!this.#drafts.has(file)) {
      const bytes = readBytes(file);
      const text = decodeText(bytes, file);
      this.#drafts.set(file, { bytes, original: text, text });
    }
    return (this.#drafts.get(file) as Draft).text;
  };

  has(file: string | undefined): file is string {
    return file !== undefined && this.#drafts.has(file);
  }

  /** The files that are not on the disk yet. */
  get created(): string[] {
    return [...this.#drafts].flatMap(([file, { bytes }]) => (bytes ? [] : [file]));
  }

  get changed(): { file: string; before: string; after: string }[] {
    const all = [...this.#drafts].map(([file, { original, text }]) => ({ file, before: original, after: text }));
    return all.filter(({ before, after }) => before !== after);
  }

  /** True if one of the files on the disk has this text in clear. */
  shows(text: string): boolean {
    return [...this.#drafts.values()].some(({ original }) => original.includes(text));
  }

  isEncrypted(file: string): boolean {
    return isVaultText(this.read(file));
  }

  /** A file's text, ready for edits. If it cannot be edited, the file is among the `refused`. */
  editable(file: string): EditableText | undefined {
    const draft = this.#drafts.get(file) as Draft;
    this.#attempt(file, () => {
      const stats = draft.bytes && statSync(file);
      if (stats && !stats.isFile()) throw new InputError('it is not a regular file');
      if (stats && !(stats.mode & 0o222)) throw new InputError('it is read-only');
      draft.editable ??= new EditableText(draft.text, renderValue);
    });
    return this.refused.has(file) ? undefined : draft.editable;
  }

  /** Edits a draft, or begins that of a new file. */
  edit(file: string, edits: readonly Edit[]): void {
    const draft = this.#drafts.get(file);
    if (!draft) this.#drafts.set(file, { bytes: undefined, original: '', text: renderValue(edited({}, edits)) });
    else
      this.#attempt(file, () => {
        Object.assign(draft, { text: this.editable(file)?.with(edits) ?? draft.text, editable: undefined });
      });
  }

  /** Takes back every edit. */
  reset(): void {
    for (const [file, draft] of this.#drafts)
      if (draft.bytes) Object.assign(draft, { text: draft.original, editable: undefined });
      else this.#drafts.delete(file);
  }

  save(): void {
    const contents = this.changed.map(({ file, after }): [string, Buffer] => {
      const { bytes } = this.#drafts.get(file) as Draft;
      const now = statSync(file, { throwIfNoEntry: false }) && readBytes(file);
      if (bytes ? !now?.equals(bytes) : now)
        throw new InputError('was changed during the pull, so no file was written. Pull again.', { file });
      return [
        file,
        Buffer.concat([bytes?.subarray(0, BOM.length).equals(BOM) ? BOM : Buffer.alloc(0), Buffer.from(after)]),
      ];
    });
    for (const file of this.created) makeFolder(dirname(file));
    replaceFiles(new Map(contents));
  }

  #attempt(file: string, work: () => void): void {
    try {
      if (!this.refused.has(file)) work();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.refused.set(file, messageOf(error));
    }
  }
}
