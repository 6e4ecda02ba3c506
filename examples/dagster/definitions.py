"""Gates the project in ../scheduled. Start it with `dagster dev -f definitions.py`."""

import subprocess
from pathlib import Path

import dagster as dg

from dqgate import Gate
from dqgate.dagster import gate_checks

PROJECT = Path(__file__).resolve().parent.parent / "scheduled"
daily = dg.DailyPartitionsDefinition(start_date="2026-03-01")


@dg.asset(partitions_def=daily)
def orders(context: dg.AssetExecutionContext) -> None:
    subprocess.run([PROJECT / "load.sh", context.partition_key], check=True)


@dg.asset(partitions_def=daily, deps=[orders])
def published_orders(context: dg.AssetExecutionContext) -> None:
    subprocess.run([PROJECT / "publish.sh", context.partition_key], check=True)


checks = gate_checks(
    orders,
    table="orders",
    gate=Gate(config=PROJECT / "dqgate.yml"),
    retry_policy=dg.RetryPolicy(max_retries=2, delay=60),
)

defs = dg.Definitions(assets=[orders, published_orders], asset_checks=[checks])
