import * as all from './all.ts';

/** Every bundled module, by name. */
export const modules: typeof all = { ...all };
