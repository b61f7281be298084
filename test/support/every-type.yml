# Written by towerkit dump.
controller_settings:
  - settings:
      AWX_TASK_ENV:
        CLOUD_TOKEN: !env SETTING_AWX_TASK_ENV_CLOUD_TOKEN
        REGION: north
      MAX_FORKS: 150
      REDHAT_PASSWORD: !env SETTING_REDHAT_PASSWORD
    update_secrets: false

controller_instance_groups:
  - name: dump-edge
    max_forks: 40

controller_organizations:
  - name: Default
    galaxy_credentials:
      - Ansible Galaxy
  - name: Dump North
    description: !unsafe 'Größe: {{ not a template }}'
    max_hosts: 500
    default_environment: Dump EE
    galaxy_credentials:
      - Hub
      - Ansible Galaxy
    notification_templates_approvals:
      - Hook
  - name: Dump South
    instance_groups:
      - dump-edge
      - default

controller_labels:
  - name: nightly
    organization: Dump North
  - name: nightly
    organization: Dump South

controller_user_accounts:
  - username: admin
    email: admin@localhost
    is_superuser: true
    password: !env USER_ADMIN_PASSWORD
    update_secrets: false
  - username: dump-ann
    first_name: Ann
    email: ann@example.org
    password: !env USER_DUMP_ANN_PASSWORD_3B54CE24
    update_secrets: false
  - username: dump.ann
    is_system_auditor: true
    password: !env USER_DUMP_ANN_PASSWORD_35911519
    update_secrets: false

controller_teams:
  - name: Operators
    organization: Dump North
  - name: Operators
    organization: Dump South

controller_credential_types:
  - name: Dump API
    kind: cloud
    inputs:
      fields:
        - id: api_token
          label: Token
          secret: true
          type: string
      required:
        - api_token
    injectors:
      env:
        API_TOKEN: !unsafe Bearer {{ api_token }}

controller_credentials:
  - name: Hub
    credential_type: Ansible Galaxy/Automation Hub API Token
    organization: Dump North
    inputs:
      url: https://hub.invalid/
  - name: Login
    credential_type: Dump API
    organization: Dump North
    inputs:
      api_token: !env CREDENTIAL_DUMP_NORTH_DUMP_API_LOGIN_API_TOKEN
    update_secrets: false
  - name: Store
    credential_type: HashiCorp Vault Secret Lookup
    organization: Dump North
    inputs:
      api_version: v1
      token: !env CREDENTIAL_DUMP_NORTH_HASHICORP_VAULT_SECRET_LOOKUP_STORE_TOKEN
      url: https://vault.invalid
    update_secrets: false
  - name: Login
    credential_type: Machine
    organization: Dump North
    inputs:
      password: !env CREDENTIAL_DUMP_NORTH_MACHINE_LOGIN_PASSWORD
      username: a
    update_secrets: false
  - name: Login
    credential_type: Machine
    organization: Dump South
    inputs:
      username: '0123'
  - name: Demo Credential
    credential_type: Machine
    organization: null
    user: admin
    inputs:
      username: admin
  - name: Login
    credential_type: Machine
    organization: null
    user: dump-ann
    inputs:
      username: ann

controller_credential_input_sources:
  - input_field_name: password
    target_credential:
      name: Login
      organization: Dump South
    source_credential: Store
    metadata:
      secret_key: password
      secret_path: /kv/login

controller_execution_environments:
  - name: AWX EE (latest)
    image: registry.invalid/ansible/awx-ee:latest
    pull: ''
  - name: Dump EE
    image: registry.invalid/ee:1
    organization: Dump North
    pull: never

controller_notifications:
  - name: Hook
    organization: Dump North
    notification_type: webhook
    notification_configuration:
      disable_ssl_verification: false
      headers:
        X-Auth: !env NOTIFICATION_TEMPLATE_DUMP_NORTH_HOOK_HEADERS_X_AUTH
      http_method: POST
      password: !env NOTIFICATION_TEMPLATE_DUMP_NORTH_HOOK_PASSWORD
      url: !env NOTIFICATION_TEMPLATE_DUMP_NORTH_HOOK_URL
      username: hook
    messages:
      started:
        message: !unsafe '{{ job.name }} started'
    update_secrets: false

controller_projects:
  - name: Demo Project
    organization: Default
    scm_type: git
    scm_url: https://github.com/ansible/ansible-tower-samples
  - name: Site
    organization: Dump North
    scm_type: git
    scm_url: https://github.com/ansible/ansible-tower-samples
    timeout: 60
    notification_templates_error:
      - Hook

controller_inventories:
  - name: Demo Inventory
    organization: Default
  - name: Built
    organization: Dump North
    kind: constructed
    input_inventories:
      - Production
  - name: Production
    organization: Dump North
    variables:
      zone: b
      version: 1.0
      answer: 'no'
  - name: Webs
    organization: Dump North
    kind: smart
    host_filter: name__startswith=web
  - name: Production
    organization: Dump South
    instance_groups:
      - dump-edge
    labels:
      - nightly

controller_inventory_sources:
  - name: 'Auto-created source for: Built'
    inventory: Built
    source_vars:
      plugin: constructed
      keyed_groups:
        - key: rack
  - name: Site
    inventory:
      name: Production
      organization: Dump North
    source: scm
    source_project: Site
    source_path: hosts.ini
    verbosity: 0

controller_applications:
  - name: Portal
    organization: Dump North
    authorization_grant_type: authorization-code
    client_type: confidential
    redirect_uris:
      - https://a.invalid/
      - https://b.invalid/

controller_hosts:
  - name: localhost
    inventory: Demo Inventory
    variables:
      ansible_connection: local
      ansible_python_interpreter: !unsafe '{{ ansible_playbook_python }}'
  - name: '42'
    inventory:
      name: Production
      organization: Dump North
    description: |-
      Two
      lines
    enabled: false
  - name: web1
    inventory:
      name: Production
      organization: Dump North
    variables:
      ansible_password: !env HOST_DUMP_NORTH_PRODUCTION_WEB1_ANSIBLE_PASSWORD
      rack: 1
    update_secrets: false
  - name: web1
    inventory:
      name: Production
      organization: Dump South
    variables:
      url: !unsafe '{{ base }}/x'
      spaced: !unsafe '{  { x }}'

controller_groups:
  - name: site
    inventory:
      name: Production
      organization: Dump North
    children:
      - web
  - name: web
    inventory:
      name: Production
      organization: Dump North
    variables:
      port: 80
    hosts:
      - '42'
      - web1

controller_templates:
  - name: Demo Job Template
    organization: Default
    project: Demo Project
    playbook: hello_world.yml
    inventory: Demo Inventory
    credentials:
      - Demo Credential
  - name: Site
    organization: Dump North
    project: Site
    playbook: hello_world.yml
    inventory: Production
    credentials:
      - name: Login
        organization: Dump North
        credential_type: Dump API
      - name: Login
        organization: Dump North
        credential_type: Machine
    instance_groups:
      - default
      - dump-edge
    host_config_key: !env JOB_TEMPLATE_DUMP_NORTH_SITE_HOST_CONFIG_KEY
    survey_spec:
      description: ''
      name: Questions
      spec:
        - default: !env JOB_TEMPLATE_DUMP_NORTH_SITE_SURVEY_PIN
          question_name: PIN
          required: false
          type: password
          variable: pin
        - choices:
            - s
            - m
          question_name: Size
          required: false
          type: multiplechoice
          variable: size
    extra_vars:
      database: !env JOB_TEMPLATE_DUMP_NORTH_SITE_DATABASE
    survey_enabled: true
    ask_labels_on_launch: true
    labels:
      - nightly
    notification_templates_success:
      - Hook
    ask_limit_on_launch: true
    ask_credential_on_launch: true
    ask_diff_mode_on_launch: true
    ask_instance_groups_on_launch: true
    update_secrets: false

controller_workflows:
  - name: Rollout
    organization: Dump North
    limit: web
    labels:
      - nightly
    workflow_nodes:
      - identifier: ask
        unified_job_template:
          name: Go?
          type: workflow_approval
          timeout: 60
        related:
          always_nodes:
            - run
      - identifier: hosts
        unified_job_template:
          name: Site
          type: inventory_source
      - identifier: run
        unified_job_template:
          name: Site
          type: job_template
        all_parents_must_converge: true
        diff_mode: false
        related:
          credentials:
            - name: Login
              organization: Dump South
          labels:
            - nightly
      - identifier: sync
        unified_job_template:
          name: Site
          type: project
        related:
          success_nodes:
            - ask
          failure_nodes:
            - hosts
  - name: Rollout
    organization: null

controller_schedules:
  - name: Nightly
    unified_job_template:
      name: Site
      type: job_template
    rrule: DTSTART:20400101T030000Z RRULE:FREQ=DAILY;INTERVAL=1
    extra_data:
      pin: !env SCHEDULE_DUMP_NORTH_SITE_JOB_TEMPLATE_NIGHTLY_PIN
    limit: web
    instance_groups:
      - dump-edge
    update_secrets: false
  - name: Nightly
    unified_job_template:
      name: Site
      type: project
    rrule: DTSTART:20400101T030000Z RRULE:FREQ=DAILY;INTERVAL=1
    enabled: false

controller_roles:
  - role: member
    users:
      - dump-ann
    organizations:
      - Dump North
  - role: admin
    users:
      - dump-ann
    credentials:
      - Store
  - role: member
    users:
      - dump-ann
    target_teams:
      - name: Operators
        organization: Dump North
  - role: execute
    teams:
      - name: Operators
        organization: Dump North
    job_templates:
      - Site
    workflows:
      - name: Rollout
        organization: Dump North
  - role: project_admin
    teams:
      - name: Operators
        organization: Dump South
    organizations:
      - Dump South
  - role: use
    teams:
      - name: Operators
        organization: Dump South
    instance_groups:
      - dump-edge
    projects:
      - Site
