"""The example's DAGs under a real scheduler. A run for one day loads and checks the day before."""

import shutil
from pathlib import Path

import pytest
from airflow_server import running_airflow

SUCCESS, FAILED, HELD = ("success", 1), ("failed", 1), ("upstream_failed", 0)


@pytest.fixture(scope="module")
def airflow(shared_examples, tmp_path_factory):
    dags, exits = shared_examples.root / "airflow", shared_examples.root / "exits"
    shutil.copy(Path(__file__).with_name("exit_code_dags.py"), dags)
    (exits / "rules").mkdir(parents=True)
    (exits / "dqgate.yml").write_text("timezone: UTC\n")
    (exits / "rules/t.csv").write_text("id\n1\n1\n")
    (exits / "rules/t.yml").write_text(
        "---\n".join(
            f"name: {name}\ntable: t.csv\non_fail: {on_fail}\nrules: [{{kind: unique, col: {column}}}]\n"
            for name, on_fail, column in [
                ("no_column", "block", "gone"),
                ("crashed", "block", "id"),
                ("skipped", "skip", "id"),
                ("blocked", "block", "id"),
            ]
        )
    )
    with running_airflow(tmp_path_factory.mktemp("airflow"), dags) as server:
        yield server


def test_the_scheduler_s_own_run(airflow):
    runs = airflow.until("a run", lambda: [r for r in airflow.runs("orders") if r["run_type"] == "scheduled"])
    run_id = runs[0]["dag_run_id"]
    assert airflow.finished("orders", run_id)["publish"] == SUCCESS
    results = airflow.results("orders", run_id, "gate")
    assert (results["trigger"], results["scheduler_run_id"]) == ("scheduled", f"orders/{run_id}")


def test_backfill_then_block_approval_and_retry(airflow, shared_examples):
    days = {"from_date": "2026-03-02T00:00:00Z", "to_date": "2026-03-04T00:00:00Z"}
    airflow.call("POST", "/backfills", dag_id="orders", max_active_runs=3, **days)
    runs = sorted(r["dag_run_id"] for r in airflow.runs("orders") if r["run_type"] == "backfill")
    good, weak, strong = (airflow.finished("orders", run_id) for run_id in runs)
    assert good == weak == {"load_orders": SUCCESS, "gate": SUCCESS, "publish": SUCCESS}
    assert strong == {"load_orders": SUCCESS, "gate": FAILED, "publish": HELD}, "a block must not use its retries"
    results = [airflow.results("orders", run_id, "gate") for run_id in runs]
    assert [(r["tables"][0]["partition"], r["verdict"], r["trigger"]) for r in results] == [
        ("ds=2026-03-01", "passed", "backfill"),
        ("ds=2026-03-02", "warned", "backfill"),
        ("ds=2026-03-03", "blocked", "backfill"),
    ]

    # The same day through the attached gate, and a reader that waits for it.
    airflow.start("orders_reader", "reader", logical_date="2026-03-04T00:00:00Z")
    airflow.start("orders_attached", "attached", logical_date="2026-03-04T00:00:00Z")
    assert airflow.finished("orders_attached", "attached") == {"load_orders": FAILED, "publish": HELD}
    assert airflow.results("orders_attached", "attached", "load_orders")["node"] == "load_orders"
    airflow.until("the sensor", lambda: airflow.tasks("orders_reader", "reader")["wait"] == ("running", 1))
    assert {"2026-03-01", "2026-03-02", "2026-03-03"} - shared_examples.published() == {"2026-03-03"}

    shared_examples.approve("2026-03-03")
    airflow.retry("orders", runs[2], "gate")
    airflow.retry("orders_attached", "attached", "load_orders")
    assert airflow.finished("orders", runs[2]) == {"load_orders": SUCCESS, "gate": ("success", 2), "publish": SUCCESS}
    assert airflow.finished("orders_attached", "attached")["publish"] == SUCCESS
    assert airflow.finished("orders_reader", "reader") == {"wait": SUCCESS, "publish": SUCCESS}
    assert "2026-03-03" in shared_examples.published()


def test_a_run_with_no_logical_date(airflow, shared_examples):
    airflow.start("orders", "undated", logical_date=None, run_after="2026-04-11T09:30:00.25Z")
    assert airflow.finished("orders", "undated")["publish"] == SUCCESS
    results = airflow.results("orders", "undated", "gate")
    assert (results["tables"][0]["partition"], results["trigger"]) == ("ds=2026-04-10", "manual")
    assert "2026-04-10" in shared_examples.published()


def test_only_errors_and_failed_commands_are_retried(airflow):
    airflow.start("exits", "exits", logical_date=None)
    assert airflow.finished("exits", "exits") == {
        "errored": ("failed", 2),
        "crashed": ("failed", 2),
        "misspelt": FAILED,
        "blocked": FAILED,
        "impatient": FAILED,
        "skipped": ("skipped", 1),
        "after_skipped": ("skipped", 0),
    }
    crashed = airflow.results("exits", "exits", "crashed")
    assert (crashed["verdict"], crashed["command"]["exit_code"]) == ("node_failed", 7)
