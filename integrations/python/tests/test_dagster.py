import runpy

import dagster as dg
import pytest

from dqgate import Gate, GateError
from dqgate.dagster import gate_checks


def definitions(examples):
    return runpy.run_path(str(examples.root / "dagster/definitions.py"))


def materialize(defined, day, tags=None):
    assets = [defined[name] for name in ("orders", "published_orders", "checks")]
    return dg.materialize(assets, partition_key=day, tags=tags, raise_on_error=False)


def outcomes(run):
    return {e.check_name: "passed" if e.passed else e.severity.value for e in run.get_asset_check_evaluations()}


def recorded(examples, run):
    verdict = next(e for e in run.get_asset_check_evaluations() if e.check_name == "dqgate")
    return [examples.recorded(run_id) for run_id in verdict.metadata["run_ids"].value]


def retries(run):
    return sum(event.is_step_up_for_retry for event in run.all_events)


def with_quick_retries(examples):
    defined = definitions(examples)
    gate = Gate(cwd=examples.project)
    return defined | {
        "checks": gate_checks(defined["orders"], table="orders", gate=gate, retry_policy=dg.RetryPolicy(1))
    }


PASSED = dict.fromkeys(["keys", "amount", "email", "dqgate"], "passed")


def test_load_gate_publish(examples):
    defined = definitions(examples)
    dg.Definitions.validate_loadable(defined["defs"])
    good = materialize(defined, "2026-03-01", {"dagster/schedule_name": "daily"})
    assert outcomes(good) == PASSED
    [run] = recorded(examples, good)
    assert (run["tables"][0]["partition"], run["trigger"]) == ("ds=2026-03-01", "scheduled")
    assert run["scheduler_run_id"] == good.run_id

    assert outcomes(materialize(defined, "2026-03-02")) == PASSED | {"email": "WARN"}

    blocked = materialize(with_quick_retries(examples), "2026-03-03")
    assert outcomes(blocked) == PASSED | {"keys": "ERROR", "dqgate": "ERROR"}
    assert (blocked.success, retries(blocked)) == (False, 0)
    assert examples.published() == {"2026-03-01", "2026-03-02"}

    examples.approve("2026-03-03")
    assert outcomes(materialize(defined, "2026-03-03")) == PASSED | {"keys": "WARN"}
    assert "2026-03-03" in examples.published()


def test_an_error_is_retried_and_holds_downstream(examples):
    examples.add_rule("{kind: not_null, col: dropped}")
    run = materialize(with_quick_retries(examples), "2026-03-01")
    assert (run.success, retries(run), examples.published()) == (False, 1, set())


def test_a_rule_added_after_loading_still_blocks(examples):
    defined = definitions(examples)
    examples.add_rule("{kind: fixed, metric: row_count, expect: '> 1000'}")
    assert outcomes(materialize(defined, "2026-03-01")) == PASSED | {"dqgate": "ERROR"}
    assert not examples.published()


def test_every_enabled_rule_gets_a_valid_name(examples):
    for rule in ("id: 金额", "id: 编号", "id: dqgate", "id: unused, enabled: false"):
        examples.add_rule(f"{{{rule}, kind: not_null, cols: [amount, order_id]}}")
    run = materialize(definitions(examples), "2026-03-01")
    assert outcomes(run) == PASSED | dict.fromkeys(["__", "___", "dqgate_"], "passed")


def test_a_backfill_in_one_run_checks_each_partition(examples):
    @dg.asset(partitions_def=dg.DailyPartitionsDefinition("2026-03-01"), backfill_policy=dg.BackfillPolicy.single_run())
    def orders(context) -> None:
        for day in context.partition_keys:
            examples.load(day)

    tags = {
        "dagster/backfill": "b",
        "dagster/asset_partition_range_start": "2026-03-02",
        "dagster/asset_partition_range_end": "2026-03-04",
    }
    checks = gate_checks(orders, table="orders", gate=Gate(cwd=examples.project))
    run = dg.materialize([orders, checks], tags=tags, raise_on_error=False)
    assert outcomes(run) == PASSED | {"email": "WARN", "keys": "ERROR", "dqgate": "ERROR"}
    assert [(r["verdict"], r["trigger"]) for r in recorded(examples, run)] == [
        (verdict, "backfill") for verdict in ("warned", "blocked", "passed")
    ]


def test_mistakes_show_when_the_code_is_loaded(examples):
    with pytest.raises(ValueError, match="they have orders"):
        gate_checks(dg.AssetKey("a"), table="ordres", gate=Gate(cwd=examples.project))
    examples.add_rule("{kind: not_null, col: email, strenght: weak}")
    with pytest.raises(GateError, match="strenght"):
        definitions(examples)
