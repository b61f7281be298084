/** The filters that lead from a notification template back to the objects of a model that send it. */
export function notifierFilters(model: string): Record<string, string> {
  return {
    notification_templates_started: `${model}_notification_templates_for_started`,
    notification_templates_success: `${model}_notification_templates_for_success`,
    notification_templates_error: `${model}_notification_templates_for_errors`,
  };
}
