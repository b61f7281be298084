# With live.yml, the files from which plan.json was made, on a fresh sandbox.
controller_inventories:
  - {name: Shop, organization: Default, variables: {stage: test, port: 8080}}
