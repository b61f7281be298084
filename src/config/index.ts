export { type LoadInput, loadSettings } from './load.ts';
export { connectionIn, withoutSettings } from './one-file.ts';
export { connectionParams, type Settings } from './settings.ts';
