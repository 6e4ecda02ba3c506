layers:
  - name: validate
    stages:
      - name: scan
        type: validate.dq
        inputs: [features]
        table: ../features.csv
        partition: ds=$[yyyy-mm-dd-1]
        outputs: [clean_rows, dq_report]
        schema_ref: ../contracts/features@v1.0
        dq:
          sample: {rows: 50000, strategy: stratified}
          significance: {alpha: 0.05}
          gates:
            - {id: contract, kind: schema, level: block}
            - {id: present, kind: not_null, cols: [id, ts], level: block}
            - {id: once, kind: unique, cols: [[id, ts]], level: block}
            - {id: power, kind: range, col: power_w, rule: "[0, 2]", unit: kW, level: block}
            - {id: status, kind: enum, col: status, values: [ok, degraded, down], level: block}
            - {id: latency, kind: distribution, col: latency_ms, rule: "p99 <= 200", level: warn}
            - {id: fresh, kind: freshness, col: updated_at, max_lag: PT30M, level: warn}
            - {id: shift, kind: drift, col: "feature_*", metric: "psi<=0.2", baseline: 1d, level: warn}
            - {id: splits, kind: leakage, policy: [per-object, per-timewindow], window: 6h, scope: partition, level: block}
        on_fail: quarantine
        retries: {max: 2, backoff: expo}
        timeout_s: 300
