export { type LoadInput, loadSettings } from './load.ts';
export { connectionParams, type Settings } from './settings.ts';
