import * as nodeModule from 'node:module';

type Resolve = (specifier: string, context: object) => unknown;

/** Node runs this on a thread of its own, where only its text is known. It must therefore use nothing from outside. */
function resolverFrom(parentURL: string): (specifier: string, context: object, next: Resolve) => unknown {
  return (specifier, context, next) =>
    next(specifier, /^towerkit(\/|$)/.test(specifier) ? { ...context, parentURL } : context);
}

let shared = false;

/**
 * Makes `import ... from 'towerkit'` give the running towerkit in every file, by resolving it as if from this one.
 * A plugin then needs no `node_modules`, and one beside another copy still gets the classes that the command knows.
 */
export function shareOwnPackage(): void {
  if (shared) return;
  shared = true;
  // Node 20 has only `register`, and later releases deprecate it.
  const { registerHooks } = nodeModule as { registerHooks?(hooks: object): void };
  const source = `export const resolve = (${resolverFrom})(${JSON.stringify(import.meta.url)});`;
  if (registerHooks) registerHooks({ resolve: resolverFrom(import.meta.url) });
  else nodeModule.register(`data:text/javascript,${encodeURIComponent(source)}`);
}
