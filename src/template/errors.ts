import { formatProblem, type Location, TowerError } from '../base/errors.ts';

/**
 * A template that is malformed or failed. It never quotes the template, which may be a password that happens to hold
 * braces. `location` is set when the text stood in a template file, or in a map or list that was read from YAML.
 */
export class TemplateError extends TowerError {
  override name = 'TemplateError';

  constructor(
    /** The message without the location. */
    readonly reason: string,
    readonly location?: Location | undefined,
    /** The line within the template's own text. */
    readonly line?: number | undefined,
  ) {
    super(formatProblem({ location, message: reason }));
  }

  /** The same kind of error, told differently. */
  retold(reason: string, location?: Location, line?: number): TemplateError {
    return new (this.constructor as typeof TemplateError)(reason, location, line);
  }
}

/** An undefined variable, key or item was used. Thrown by a lookup, it is a value that `default` can replace. */
export class UndefinedError extends TemplateError {
  override name = 'UndefinedError';
}

/** Too much work, size or nesting. Nothing in a template can catch it. */
export class LimitError extends TemplateError {
  override name = 'LimitError';
}

export function fail(reason: string): never {
  throw new TemplateError(reason);
}
