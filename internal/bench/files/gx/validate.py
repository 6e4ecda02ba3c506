"""validate.py DSN TABLE RESULT_FORMAT runs the 34 checks, and prints the findings as JSON."""

import json
import sys
from typing import Any

import great_expectations as gx
from great_expectations import expectations as e
from great_expectations.data_context.types.base import ProgressBarsConfig
from sqlalchemy import Engine, event
from sqlalchemy.engine.cursor import FullyBufferedCursorFetchStrategy

REQUIRED = (
    "order_id order_ref customer_id status channel country amount quantity discount latency_ms weight_kg created_at"
)
VALUES = {
    "status": ["paid", "shipped", "delivered", "refunded", "cancelled"],
    "channel": ["web", "ios", "android", "store"],
}
PATTERNS = {"country": "^C[0-9]{1,2}$", "email": "^[^@ ]+@[^@ ]+[.][a-z]+$"}
RANGES = {"amount": (0, 1000), "quantity": (1, 10), "discount": (0, 1), "latency_ms": (0, 5000), "weight_kg": (0, 100)}
QUANTILES = {"latency_ms": (0.99, 200), "amount": (0.5, 100), "weight_kg": (0.95, 40)}


def no_rows_where(condition: str) -> e.Expectation:
    return e.UnexpectedRowsExpectation(unexpected_rows_query="SELECT * FROM {batch} WHERE " + condition)


def checks(scheme: str) -> dict[str, e.Expectation]:
    named: dict[str, e.Expectation] = {
        "row_count": e.ExpectTableRowCountToBeBetween(min_value=1),
        "missing_email": e.ExpectColumnValuesToNotBeNull(column="email", mostly=0.95),
        "net_amount": no_rows_where("NOT coalesce(amount * (1 - discount) >= 0, false)"),
    }
    for column in REQUIRED.split():
        named[f"missing_{column}"] = e.ExpectColumnValuesToNotBeNull(column=column)
    for column in ("order_id", "order_ref"):
        named[f"duplicate_{column}"] = e.ExpectColumnValuesToBeUnique(column=column)
    for column, values in VALUES.items():
        named[f"invalid_{column}"] = e.ExpectColumnValuesToBeInSet(column=column, value_set=values)
    for column, regex in PATTERNS.items():
        if scheme == "duckdb":  # the regex expectation does not support it
            escaped = regex.replace("{", "{{").replace("}", "}}")
            named[f"invalid_{column}"] = no_rows_where(f"NOT regexp_matches({column}, '{escaped}')")
        else:
            named[f"invalid_{column}"] = e.ExpectColumnValuesToMatchRegex(column=column, regex=regex)
    for column, (low, high) in RANGES.items():
        named[f"invalid_{column}"] = e.ExpectColumnValuesToBeBetween(column=column, min_value=low, max_value=high)
        named[f"avg_{column}"] = e.ExpectColumnMeanToBeBetween(column=column, min_value=0, strict_min=True)
    for column, (share, limit) in QUANTILES.items():
        named[f"quantile_{column}"] = e.ExpectColumnQuantileValuesToBeBetween(
            column=column, quantile_ranges={"quantiles": [share], "value_ranges": [[None, limit]]}
        )
    for name, expectation in named.items():
        expectation.meta = {"name": name}
    return named


def fetch_at_once(cursor: Any, context: Any, **_: object) -> None:
    """Great Expectations reads a result after it gives the connection back, when DuckDB has dropped the rows."""
    if cursor.description:
        context.cursor_fetch_strategy = FullyBufferedCursorFetchStrategy(cursor, cursor.description)


def main(dsn: str, table: str, result_format: str) -> None:
    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = ProgressBarsConfig(globally=False)
    scheme, rest = dsn.split(":", 1)
    if scheme == "duckdb":
        event.listen(Engine, "after_cursor_execute", fetch_at_once, named=True)
        source = context.data_sources.add_sql("bench", connection_string=f"duckdb:///{rest}?access_mode=read_only")
    else:
        source = context.data_sources.add_postgres("bench", connection_string=f"postgresql+psycopg2:{rest}")
    # A daily batch definition filters on EXTRACT(...), which no engine can prune by; a query is quicker.
    asset = source.add_query_asset("day", query=f"SELECT * FROM {table} WHERE ds = '2027-01-02'")
    batch = asset.add_batch_definition_whole_table("day").get_batch()
    suite = gx.ExpectationSuite(name="checks", expectations=list(checks(scheme).values()))
    options = {} if result_format == "default" else {"result_format": result_format}

    findings = {}
    for result in batch.validate(suite, **options).results:
        # A metric that raised an error replaces the usual keys with its own id.
        if result.exception_info.get("raised_exception", True):
            sys.exit(str(result.exception_info))
        value = result.result.get("unexpected_count", result.result.get("observed_value"))
        findings[result.expectation_config.meta["name"]] = {
            "passed": bool(result.success),
            "value": None if value is None or isinstance(value, dict) else float(value),
        }
    print(json.dumps(findings))


if __name__ == "__main__":
    main(*sys.argv[1:])
