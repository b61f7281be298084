# The files from which plan.json and undo.yml were made, on a fresh sandbox.
controller_organizations:
  - {name: Lab, instance_groups: [default, controlplane]}
controller_teams:
  - {name: Ops, organization: Lab, description: "On call in {{ stage }}"}
controller_credentials:
  - {name: Login, organization: Lab, credential_type: Machine, inputs: {username: ops, password: !env LOGIN_PASSWORD}}
controller_inventories:
  - {name: Bench, organization: Lab, variables: {rack: 1, db_password: !env LOGIN_PASSWORD}}
  - {name: Demo Inventory, organization: Default, state: absent}
controller_templates:
  - {name: Demo Job Template, new_name: Hello, inventory: {name: Bench, organization: Lab}, credentials: [{name: Login, organization: Lab}]}
controller_roles:
  - {team: Ops, job_template: Hello, role: execute}
controller_settings:
  - {name: MAX_FORKS, value: 50}
