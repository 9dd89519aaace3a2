description: Find customers by part of their name, or by city.
role: observer
class: SQLTool
conf:
  catalogKey: crm
  maxRows: 20
  query: |
    SELECT id, name, city, credit_limit FROM customers
    WHERE name LIKE '%' || {{name}} || '%' AND ({{city}} IS NULL OR city = {{city}})
    ORDER BY name
params:
  - {name: name, type: string, default: ""}
  - {name: city, type: string, required: false}
