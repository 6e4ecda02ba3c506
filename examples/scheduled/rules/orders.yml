name: orders
table: ../warehouse/orders/*/*.csv
nodes: [load_orders]
partition: ds=$[yyyy-mm-dd-1]
rules:
  - {id: keys, kind: primary_key, cols: [order_id]}
  - {id: amount, kind: range, col: amount, rule: "[0, 10000]"}
  - {id: email, kind: not_null, col: email, fail: 5%, strength: weak}
