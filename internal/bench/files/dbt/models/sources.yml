sources:
  - name: shop
    schema: << if eq .Engine "duckdb" >>main<< else >>public<< end >>
    tables:
      - name: << .Table >>
        data_tests:
          - aggregate_holds: {name: row_count, arguments: {condition: "count(*) > 0"}}
          - rows_hold: {name: net_amount, arguments: {condition: "coalesce(amount * (1 - discount) >= 0, false)"}}
          - aggregate_holds: {name: avg_amount, arguments: {condition: "avg(amount) > 0"}}
          - aggregate_holds: {name: avg_quantity, arguments: {condition: "avg(quantity) > 0"}}
          - aggregate_holds: {name: avg_discount, arguments: {condition: "avg(discount) > 0"}}
          - aggregate_holds: {name: avg_latency_ms, arguments: {condition: "avg(latency_ms) > 0"}}
          - aggregate_holds: {name: avg_weight_kg, arguments: {condition: "avg(weight_kg) > 0"}}
          - aggregate_holds: {name: quantile_latency_ms, arguments: {condition: "percentile_cont(0.99) WITHIN GROUP (ORDER BY latency_ms) <= 200"}}
          - aggregate_holds: {name: quantile_amount, arguments: {condition: "percentile_cont(0.5) WITHIN GROUP (ORDER BY amount) <= 100"}}
          - aggregate_holds: {name: quantile_weight_kg, arguments: {condition: "percentile_cont(0.95) WITHIN GROUP (ORDER BY weight_kg) <= 40"}}
          - rows_hold: {name: invalid_amount, arguments: {condition: "amount BETWEEN 0 AND 1000"}}
          - rows_hold: {name: invalid_quantity, arguments: {condition: "quantity BETWEEN 1 AND 10"}}
          - rows_hold: {name: invalid_discount, arguments: {condition: "discount BETWEEN 0 AND 1"}}
          - rows_hold: {name: invalid_latency_ms, arguments: {condition: "latency_ms BETWEEN 0 AND 5000"}}
          - rows_hold: {name: invalid_weight_kg, arguments: {condition: "weight_kg BETWEEN 0 AND 100"}}
          - rows_hold: {name: invalid_country, arguments: {condition: "country ~ '^C[0-9]{1,2}$'"}}
          - rows_hold: {name: invalid_email, arguments: {condition: "email ~ '^[^@ ]+@[^@ ]+[.][a-z]+$'"}}
        columns:
          - name: order_id
            data_tests:
              - not_null: {name: missing_order_id}
              - unique: {name: duplicate_order_id}
          - name: order_ref
            data_tests:
              - not_null: {name: missing_order_ref}
              - unique: {name: duplicate_order_ref}
          - name: customer_id
            data_tests:
              - not_null: {name: missing_customer_id}
          - name: status
            data_tests:
              - not_null: {name: missing_status}
              - accepted_values: {name: invalid_status, arguments: {values: [paid, shipped, delivered, refunded, cancelled]}}
          - name: channel
            data_tests:
              - not_null: {name: missing_channel}
              - accepted_values: {name: invalid_channel, arguments: {values: [web, ios, android, store]}}
          - name: country
            data_tests:
              - not_null: {name: missing_country}
          - name: amount
            data_tests:
              - not_null: {name: missing_amount}
          - name: quantity
            data_tests:
              - not_null: {name: missing_quantity}
          - name: discount
            data_tests:
              - not_null: {name: missing_discount}
          - name: latency_ms
            data_tests:
              - not_null: {name: missing_latency_ms}
          - name: weight_kg
            data_tests:
              - not_null: {name: missing_weight_kg}
          - name: created_at
            data_tests:
              - not_null: {name: missing_created_at}
          - name: email
            data_tests:
              - not_null:
                  name: missing_email
                  config: {error_if: '> << .PartitionRows >> * 0.05'}
