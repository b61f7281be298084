import * as all from './all.ts';
import { exportModule } from './export.ts';

type Bundled = typeof all & { export: ReturnType<typeof exportModule> };

const unsorted: Bundled = { ...all, export: exportModule({ ...all }) };

/** Every bundled module, in the order of their names. */
export const modules = Object.fromEntries(Object.entries(unsorted).sort(([a], [b]) => (a < b ? -1 : 1))) as Bundled;
