controller_inventories:
  - {name: Shop, variables: {stage: live}}
controller_hosts:
  - {name: web1, inventory: Shop}
