description: Set a customer's credit limit.
role: admin
class: SQLTool
conf:
  catalogKey: crm
  read_only: false
  query: UPDATE customers SET credit_limit = {{limit}} WHERE id = {{id}}
params:
  - {name: id, type: int}
  - {name: limit, type: int, minimum: 0}
