# Written by towerkit apply --undo-file. To roll that apply back, apply this file.
towerkit_undo:
  format: 1
  server: http://127.0.0.1:18052
  install_uuid: 95c74ba5-6d65-4485-8d43-537b35022122
  cannot_restore:
    - the ids, job history, facts and tokens of deleted objects

controller_settings:
  - settings:
      MAX_FORKS: 200

controller_organizations:
  - name: Lab
    state: absent

controller_inventories:
  - name: Demo Inventory
    organization: Default
    state: enforced

controller_hosts:
  - name: localhost
    inventory:
      name: Demo Inventory
      organization: Default
    variables:
      ansible_connection: local
      ansible_python_interpreter: !unsafe '{{ ansible_playbook_python }}'
    state: enforced

controller_templates:
  - name: Hello
    new_name: Demo Job Template
    organization: Default
    project:
      name: Demo Project
      organization: Default
    playbook: hello_world.yml
    inventory:
      name: Demo Inventory
      organization: Default
    credentials:
      - name: Demo Credential
        organization: null
        credential_type: Machine
    state: enforced
