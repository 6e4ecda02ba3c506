columns:
  - {name: id, type: integer, role: object}
  - {name: ts, type: timestamp, role: time}
  - {name: fold, type: string, role: split}
  - {name: power, type: float, unit: W}
