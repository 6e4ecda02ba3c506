"""Copied beside the example's DAGs: a gate for each exit code that the example does not reach."""

from datetime import timedelta
from pathlib import Path

from airflow.providers.standard.operators.empty import EmptyOperator
from airflow.sdk import DAG

from dqgate import Gate
from dqgate.airflow import GateOperator, GateSensor

gate = Gate(config=Path(__file__).parent.parent / "exits" / "dqgate.yml")

with DAG("exits", default_args={"retries": 1, "retry_delay": timedelta(0)}):
    GateOperator(task_id="errored", gate=gate, table="no_column")
    GateOperator(task_id="misspelt", gate=gate, node="nothing")
    GateOperator(task_id="crashed", gate=gate, table="crashed", command=["sh", "-c", "exit {{ 3 + 4 }}"])
    GateOperator(task_id="skipped", gate=gate, table="skipped") >> EmptyOperator(task_id="after_skipped")
    GateOperator(task_id="blocked", gate=gate, table="blocked") >> GateSensor(
        task_id="impatient", gate=gate, table="blocked", fail_on_block=True, trigger_rule="all_done"
    )
