/** One value that differs. A side that does not exist is left out, and secrets are already hidden. */
export interface FieldChange {
  /** Such as `description`, `variables.region` or `survey_spec.spec.stage.default`. */
  path: string;
  before?: unknown;
  after?: unknown;
  /** Why this counts as a change, where the two sides do not show it. */
  note?: string;
}

/** One write, made or planned. `run` is any request that is not one of the others, such as a launch. */
export interface Change {
  action: 'create' | 'update' | 'delete' | 'associate' | 'disassociate' | 'run';
  /** The kind of object, such as `job_template`. */
  type: string;
  name: string;
  /** Negative for an object that a check run would create. */
  id?: number;
  /** The name of the inventory, workflow or organization that holds the object. */
  parent?: string;
  fields: FieldChange[];
}

/** True for the id of an object that exists only in a check run's plan. */
export function isPending(id: unknown): boolean {
  return typeof id === 'number' && id < 0;
}
