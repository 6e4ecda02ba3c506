"""The gate in Airflow 3: as a task, as the end of another task, and as a sensor."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any

from airflow.sdk import BaseOperator, BaseSensorOperator, Context

from dqgate.gate import Gate, Trigger
from dqgate.report import Exit, Report

try:
    from airflow.sdk.exceptions import AirflowFailException, AirflowSkipException
except ImportError:  # before Airflow 3.2
    from airflow.exceptions import AirflowFailException, AirflowSkipException  # type: ignore[no-redef]

XCOM_KEY = "dqgate"

_TRIGGERS: dict[str, Trigger] = {"scheduled": "scheduled", "asset_triggered": "scheduled", "backfill": "backfill"}


def scheduled_time(context: Context) -> datetime:
    """The end of the run's data interval, or, for a run with no logical date, the time that it was started for."""
    return context.get("data_interval_end") or context["dag_run"].run_after


class GateOperator(BaseOperator):
    """Checks the tables of a node, or one table, after running `command` if there is one.

    A block fails the task with no retry. An error or a failed command fails it with the task's `retries`.
    The results are in the XCom `dqgate`, whatever the verdict.
    """

    template_fields: Sequence[str] = ("node", "table", "at", "partition", "command")
    ui_color = "#d8f0e0"

    def __init__(
        self,
        *,
        gate: Gate | None = None,
        node: str | None = None,
        table: str | None = None,
        at: datetime | str | None = None,
        partition: str | None = None,
        command: Sequence[str] = (),
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.gate = gate or Gate()
        self.node, self.table, self.at, self.partition, self.command = node, table, at, partition, command

    def execute(self, context: Context) -> None:
        _check(context, self.gate, self.node, self.table, self.at, self.partition, self.command)


def gate_after(
    gate: Gate | None = None, *, node: str | None = None, table: str | None = None
) -> Callable[[Context, Any], None]:
    """Attaches the gate to any task, as its `post_execute`. By default the node is the task's id."""

    def check(context: Context, _returned: Any = None) -> None:
        _check(context, gate or Gate(), node or (None if table else context["task"].task_id), table)

    return check


class GateSensor(BaseSensorOperator):
    """Waits until a partition has passed the gate or been approved. With `fail_on_block`, a block ends the wait."""

    template_fields: Sequence[str] = ("table", "at", "partition")
    ui_color = "#d8f0e0"

    def __init__(
        self,
        *,
        table: str,
        gate: Gate | None = None,
        at: datetime | str | None = None,
        partition: str | None = None,
        fail_on_block: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.gate = gate or Gate()
        self.table, self.at, self.partition, self.fail_on_block = table, at, partition, fail_on_block

    def poke(self, context: Context) -> bool:
        at = _at(context, self.at, self.partition)
        report = self.gate.status(self.table, at=at, partition=self.partition, log=self.log.info)
        if report.exit is Exit.ERRORED or (report.exit is Exit.BLOCKED and not self.fail_on_block):
            self.log.info("Waiting for %s: %s", self.table, report.data or report.log)
            return False
        _conclude(context, report)
        return True


def _at(context: Context, at: datetime | str | None, partition: str | None) -> datetime | str | None:
    return scheduled_time(context) if at is None and partition is None else at


def _check(
    context: Context,
    gate: Gate,
    node: str | None,
    table: str | None,
    at: datetime | str | None = None,
    partition: str | None = None,
    command: Sequence[str] = (),
) -> None:
    run, log = context["dag_run"], context["task"].log.info
    report = gate.run(
        node=node,
        table=table,
        at=_at(context, at, partition),
        partition=partition,
        trigger=_TRIGGERS.get(run.run_type, "manual"),
        scheduler_run_id=f"{run.dag_id}/{run.run_id}",
        command=command,
        log=log,
    )
    if report.ok:
        log(report.summary())
    _conclude(context, report)


def _conclude(context: Context, report: Report) -> None:
    if report.data:
        context["ti"].xcom_push(key=XCOM_KEY, value=report.data)
    if report.exit is Exit.SKIP:
        raise AirflowSkipException(report.summary())
    if report.exit in (Exit.BLOCKED, Exit.USAGE):
        raise AirflowFailException(report.summary())
    report.raise_unless_ok()
