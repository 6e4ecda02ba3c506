table: << .Table >>
partition: ds=$[yyyy-mm-dd-1]
on_fail: quarantine
rules:
  - {id: every_row, kind: range, col: amount, rule: "< 0"}
