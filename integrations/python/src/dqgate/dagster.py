"""The gate in Dagster: one blocking asset check for each rule."""

# Dagster reads the annotations of a check's function, so they must not be postponed.
import re
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from typing import Any

from dagster import (
    AssetCheckExecutionContext,
    AssetCheckResult,
    AssetChecksDefinition,
    AssetCheckSeverity,
    AssetCheckSpec,
    AssetKey,
    AssetsDefinition,
    Failure,
    PartitionKeyRange,
    PartitionsDefinition,
    RetryPolicy,
    TimeWindowPartitionsDefinition,
    multi_asset_check,
)

from dqgate.gate import Gate, Trigger
from dqgate.report import Exit, Report, describe

VERDICT_CHECK = "dqgate"
"""The check that carries the whole verdict. It also covers built-in rules, and rules added since the code was loaded."""


def gate_checks(
    asset: AssetsDefinition | AssetKey,
    *,
    table: str,
    gate: Gate | None = None,
    partitions_def: PartitionsDefinition | None = None,
    at: Callable[[AssetCheckExecutionContext], datetime | str] | None = None,
    retry_policy: RetryPolicy | None = None,
) -> AssetChecksDefinition:
    """Makes the asset checks of a table's rules. They are all answered by one run of the binary.

    The scheduled time is the end of the partition's time window, or what `at` returns. For one asset of
    several, as of a dbt project, give its key and its `partitions_def`. `retry_policy` serves errors, not blocks.
    """
    project = gate or Gate()
    key = AssetKey.from_coercible_or_definition(asset)
    partitions = partitions_def or (asset.partitions_def if isinstance(asset, AssetsDefinition) else None)
    rules = _rules_by_check_name(project, table)
    descriptions = {
        name: rule.get("description") or f"{rule['strength']} {rule['kind']}" for name, rule in rules.items()
    }
    descriptions[VERDICT_CHECK] = f"Whether dqgate lets {table} through"

    @multi_asset_check(
        name=f"{key.to_python_identifier()}__{_identifier(table)}__dqgate",
        specs=[AssetCheckSpec(name, asset=key, description=text, blocking=True) for name, text in descriptions.items()],
        retry_policy=retry_policy,
    )
    def checks(context: AssetCheckExecutionContext) -> Iterator[AssetCheckResult]:
        reports = [
            project.run(
                table=table,
                at=time,
                trigger=_trigger(context),
                scheduler_run_id=context.run.run_id,
                log=context.log.info,
            )
            for time in ([at(context)] if at else _scheduled_times(context, partitions))
        ]
        for report in reports:
            if report.exit in (Exit.USAGE, Exit.ERRORED):
                raise Failure(report.summary(), allow_retries=report.exit is Exit.ERRORED)
        for name, rule in rules.items():
            yield _rule_result(name, rule["id"], reports)
        yield AssetCheckResult(
            check_name=VERDICT_CHECK,
            passed=all(report.ok for report in reports),
            description="\n".join(report.summary() for report in reports),
            metadata={"run_ids": [report.data.get("run_id") for report in reports]},
        )

    return checks


def _identifier(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9_]", "_", text)


def _rules_by_check_name(gate: Gate, table: str) -> dict[str, dict[str, Any]]:
    tables = gate.lint().raise_unless_ok().tables
    if table not in (names := [t["table"] for t in tables]):
        raise ValueError(f"no rule file has the table {table!r}; they have {', '.join(names)}")
    rules: dict[str, dict[str, Any]] = {}
    for rule in (rule for t in tables if t["table"] == table for rule in t["rules"] if rule["enabled"]):
        name = _identifier(rule["id"])
        while name in rules or name == VERDICT_CHECK:
            name += "_"
        rules[name] = rule
    return rules


def _scheduled_times(
    context: AssetCheckExecutionContext, partitions: PartitionsDefinition | None
) -> Sequence[datetime | str | None]:
    if not (context.has_partition_key or context.has_partition_key_range):
        return [context.run.tags.get("dagster/scheduled_execution_time")]
    if not isinstance(partitions, TimeWindowPartitionsDefinition):
        raise Failure(
            "this run's partition tells no time: give gate_checks a partitions_def or `at`", allow_retries=False
        )
    if context.has_partition_key:
        keys: Sequence[str] = [context.partition_key]
    else:
        tags = context.run.tags
        span = PartitionKeyRange(tags["dagster/asset_partition_range_start"], tags["dagster/asset_partition_range_end"])
        keys = partitions.get_partition_keys_in_range(span)
    return [partitions.time_window_for_partition_key(key).end for key in keys]


def _trigger(context: AssetCheckExecutionContext) -> Trigger:
    tags = context.run.tags
    if "dagster/backfill" in tags:
        return "backfill"
    automatic = ("dagster/schedule_name", "dagster/sensor_name", "dagster/auto_materialize")
    return "scheduled" if any(tag in tags for tag in automatic) else "manual"


def _rule_result(name: str, rule_id: str, reports: Sequence[Report]) -> AssetCheckResult:
    """Joins a rule's results, one for each column and partition. Only one that the binary blocked on is an ERROR."""
    found = [(report, r) for report in reports for t in report.tables for r in t["results"] or [] if r["id"] == rule_id]
    troubled = [(report, r) for report, r in found if r["status"] not in ("pass", "pending")]
    blocks = any(not report.ok and r["strength"] == "strong" and r["status"] != "warn" for report, r in troubled)
    metadata = {k: v for k, v in found[0][1].items() if k in _SHOWN and v is not None} if len(found) == 1 else {}
    return AssetCheckResult(
        check_name=name,
        passed=not troubled and (bool(found) or all(report.ok for report in reports)),
        severity=AssetCheckSeverity.ERROR if blocks else AssetCheckSeverity.WARN,
        description="\n".join(describe(r) for _, r in troubled or found) or "The rule did not run.",
        metadata=metadata,
    )


_SHOWN = ("status", "value", "checked", "baseline", "p_value", "limit", "hint", "sql")
