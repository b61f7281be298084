import { testReferences } from '../questions/references.ts';

const { CONTROLLER_HOST: url, CONTROLLER_USERNAME: username, CONTROLLER_PASSWORD: password } = process.env;

testReferences(() => ({ url, username, password }), `towerkit-${Date.now().toString(36)}-`, 1_800_000);
