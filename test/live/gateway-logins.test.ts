import { describeLogins } from '../gateway/logins.ts';

const { CONTROLLER_HOST: url, CONTROLLER_USERNAME: username, CONTROLLER_PASSWORD: password } = process.env;
const { apis } = await (await fetch(`${url}/api/`)).json();

(apis?.gateway ? describe : describe.skip)('behind a gateway', () =>
  describeLogins({ url, username, password }, `tk${Date.now().toString(36)}-`),
);
