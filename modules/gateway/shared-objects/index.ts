export { gateway_application } from './application.ts';
export { gateway_organization } from './organization.ts';
export { gateway_team } from './team.ts';
export { gateway_token } from './token.ts';
export { gateway_user } from './user.ts';
