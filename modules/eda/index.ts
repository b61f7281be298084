export { eda_controller_token } from './controller_token.ts';
export { eda_credential } from './credential.ts';
export { eda_credential_type } from './credential_type.ts';
export { eda_decision_environment } from './decision_environment.ts';
export { eda_event_stream } from './event_stream.ts';
export * from './info.ts';
export { eda_project } from './project.ts';
export { eda_rulebook_activation } from './rulebook_activation.ts';
