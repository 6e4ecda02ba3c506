table: orders
nodes: [orders]
rules:
  - {id: keys, kind: primary_key, cols: [order_id]}
  - {id: amount, kind: range, col: amount, rule: "[0, 10000]"}
