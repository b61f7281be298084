export { configRole } from './config-roles/index.ts';
