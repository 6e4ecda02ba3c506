"""drift.py DUCKDB_FILE TABLE compares two days with Evidently's default tests, and prints the findings as JSON."""

import json
import sys

import duckdb
from evidently import DataDefinition, Dataset, Report
from evidently.metrics import ValueDrift

NUMBERS = ["amount", "discount", "latency_ms", "weight_kg"]
CATEGORIES = ["status", "channel", "country"]


def load(connection: duckdb.DuckDBPyConnection, table: str, day: str) -> Dataset:
    frame = connection.table(table).filter(f"ds = '{day}'").select(*NUMBERS, *CATEGORIES).df()
    return Dataset.from_pandas(frame, DataDefinition(numerical_columns=NUMBERS, categorical_columns=CATEGORIES))


def main(path: str, table: str) -> None:
    with duckdb.connect(path, read_only=True) as connection:
        reference = load(connection, table, "2027-01-01")
        current = load(connection, table, "2027-01-02")
    report = Report([ValueDrift(column=column) for column in NUMBERS + CATEGORIES])
    findings = {}
    for metric in report.run(current, reference).dict()["metrics"]:
        column = metric["config"]["column"]
        name = f"numbers_{column}" if column in NUMBERS else f"categories_{column}"
        # Above 1,000 rows the default tests are distances: Wasserstein and Jensen-Shannon.
        findings[name] = {"passed": bool(metric["value"] < metric["config"]["threshold"])}
    print(json.dumps(findings))


if __name__ == "__main__":
    main(*sys.argv[1:])
