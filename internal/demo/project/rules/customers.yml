# With no `partition`, the whole table is checked.
table: shop.customers
domain: sales
nodes: [load_customers]

rules:
  - {id: keys, kind: primary_key, cols: [customer_id]}
  - {id: email, kind: pattern, col: email, format: email}
  - {id: country, kind: not_null, col: country}
