table: shop.orders
domain: sales
nodes: [load_orders]              # `dqgate run --node load_orders` checks this table
partition: ds=$[yyyy-mm-dd-1]     # a run checks the day before its scheduled time

rules:
  # Row rules count the rows that break them. One is enough to block, unless you set a limit.
  - {id: keys, kind: primary_key, cols: [order_id]}
  - {id: email, kind: not_null, col: email, warn: 1%, fail: 5%}
  - {id: amount, kind: range, col: amount, rule: "(0, 10000]"}
  - {id: status, kind: enum, col: status, values: [paid, shipped, refunded]}
  - {id: customer, kind: reference, col: customer_id, to: {table: shop.customers, cols: [customer_id]}}

  # A weak rule warns, and never blocks.
  - {id: big_orders, kind: distribution, col: amount, rule: "p99 <= 200", strength: weak}

  # These compare the partition with earlier ones, so they see what no single row shows.
  - {id: volume, kind: volatility, metric: row_count, baseline: 7d, warn: 15%, fail: 25%}
  - {id: channel_mix, kind: drift, col: channel, measure: psi, baseline: last_7d}

  # This one is not in force yet. `dqgate test --last 30` shows what it would have done.
  - {id: revenue, kind: dynamic, metric: sum(amount), enabled: false}
