# One row for each path, with the arrival time in its general form: the integral of n_eff / c_ref along the path.
table: ../paths.csv
name: paths
partition: ds=$[yyyy-mm-dd-1]
rules:
  - {id: keys, kind: primary_key, col: path_id}
  - id: delta_form
    description: The general form agrees with the factored one, in nanoseconds.
    kind: reconcile
    metric: sum(t_arr_ns)
    by: path_id
    against:
      table: ../segments.csv
      sql: 1e9 / 299792458 * sum(n_eff * d_ell_m)
    warn: 0.05
    tolerance: 0.5
    escalate_after: 3
  - {id: length, kind: drift, col: length_m, measure: w1, baseline: 1d, min_rows: 30, strength: strong}
---
table: ../segments.csv
name: segments
partition: ds=$[yyyy-mm-dd-1]
rules:
  - {id: physical, kind: range, col: n_eff, rule: ">= 1"}
  - {id: index, kind: drift, col: n_eff, measure: [jsd, w1], baseline: 1d, strength: strong}
