import { Memo, perObject } from '../base/memo.ts';
import { dig } from '../base/paths.ts';
import { type Fields, filterValues, isMap, mapValues } from '../base/values.ts';
import type { DescribedField } from '../catalog/index.ts';
import { type Client, type Reply, unlessStatus } from '../http/index.ts';

/** What a server says about the objects at one path, in its reply to OPTIONS. */
export interface Description {
  /** The fields that it gives back. */
  readable: Record<string, DescribedField>;
  /** The fields that it takes. Only a login that may create such an object is told these. */
  writable: Record<string, DescribedField> | undefined;
}

function fieldsOf(action: unknown): Record<string, DescribedField> | undefined {
  if (!isMap(action)) return undefined;
  return mapValues(filterValues(action, isMap) as Record<string, Fields>, (field) => ({
    type: String(field.type),
    default: field.default,
    // Each choice is a pair of a value and its label.
    choices: Array.isArray(field.choices) ? field.choices.map((choice) => [choice].flat()[0]) : undefined,
    writeOnly: field.write_only === true,
  }));
}

/** Asks a server to describe its objects, once for each path. */
export class Descriptions {
  readonly #asked = new Memo();

  constructor(private readonly options: (path: string) => Promise<Reply>) {}

  /** Undefined if the server does not describe the path to this login. Paths that differ only in an id are alike. */
  of(path: string): Promise<Description | undefined> {
    return this.#asked.once(path.replace(/\/\d+\//, '/'), async () => {
      const reply = await this.options(path).catch(unlessStatus(403, 404, 405, 501));
      const [readable, writable] = ['GET', 'POST'].map((method) => fieldsOf(dig(reply?.body, 'actions', method)));
      return readable || writable ? { readable: readable ?? {}, writable } : undefined;
    });
  }
}

/** The descriptions that every task on one login shares. */
export const descriptionsOn = perObject(
  (client: Client): Descriptions => new Descriptions((path) => client.request('OPTIONS', path)),
);
