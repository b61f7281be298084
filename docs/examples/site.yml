# yaml-language-server: $schema=../playbook.schema.json
# Try it: towerkit run site.yml --sandbox --diff
- name: Set up the web shop
  hosts: localhost
  gather_facts: false
  vars:
    organization: Web shop
    servers: [web1.example.org, web2.example.org]
  tasks:
    - name: Organization
      awx.awx.organization:
        name: "{{ organization }}"
        description: Everything behind the shop front

    - name: Team
      awx.awx.team:
        name: Operators
        organization: "{{ organization }}"

    - name: Project
      awx.awx.project:
        name: Shop playbooks
        organization: "{{ organization }}"
        scm_type: git
        scm_url: https://github.com/ansible/ansible-tower-samples

    - name: Inventory
      awx.awx.inventory:
        name: Shop servers
        organization: "{{ organization }}"
        variables:
          http_port: 8080

    - name: Hosts
      awx.awx.host:
        name: "{{ item }}"
        inventory: Shop servers
      loop: "{{ servers }}"

    - name: Job template
      awx.awx.job_template:
        name: Deploy the shop
        organization: "{{ organization }}"
        project: Shop playbooks
        playbook: hello_world.yml
        inventory: Shop servers

    - name: Operators may deploy
      awx.awx.role:
        role: execute
        teams: [Operators]
        job_templates: [Deploy the shop]
        lookup_organization: "{{ organization }}"
