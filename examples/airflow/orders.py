"""Three ways to gate the project in ../scheduled. Point AIRFLOW__CORE__DAGS_FOLDER at this folder."""

import subprocess
from datetime import UTC, datetime, timedelta
from pathlib import Path

from airflow.sdk import DAG, get_current_context, task

from dqgate import Gate
from dqgate.airflow import GateOperator, GateSensor, gate_after, scheduled_time

PROJECT = Path(__file__).resolve().parent.parent / "scheduled"
START = datetime(2026, 3, 1, tzinfo=UTC)
gate = Gate(config=PROJECT / "dqgate.yml")


def run_for_yesterday(script: str) -> None:
    day = scheduled_time(get_current_context()).date() - timedelta(days=1)
    subprocess.run([PROJECT / script, day.isoformat()], check=True)


@task
def load_orders() -> None:
    run_for_yesterday("load.sh")


@task
def publish() -> None:
    run_for_yesterday("publish.sh")


# The gate as a task of its own. Its retries serve errors; a block is never retried.
with DAG("orders", start_date=START, schedule="@daily"):
    load_orders() >> GateOperator(task_id="gate", gate=gate, node="load_orders", retries=2) >> publish()

# The gate attached to the load, whose id is the node.
with DAG("orders_attached", start_date=START, schedule=None):
    load_orders.override(post_execute=gate_after(gate))() >> publish()

# A reader in another DAG, which waits until the partition has passed or been approved.
with DAG("orders_reader", start_date=START, schedule=None):
    GateSensor(task_id="wait", gate=gate, table="orders", poke_interval=5, timeout=3600) >> publish()
