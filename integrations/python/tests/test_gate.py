import os
from datetime import datetime, timedelta, timezone

import pytest

from dqgate import Exit, Gate, GateError


def test_a_block_names_its_cause(examples):
    gate, lines = Gate(cwd=examples.project), []
    assert gate.status("orders", partition="ds=2026-03-03").exit is Exit.ERRORED
    report = gate.run(node="load_orders", at="2026-03-04", command=["./load.sh", "2026-03-03"], log=lines.append)
    assert "loaded 2026-03-03" in lines
    with pytest.raises(GateError, match="fail keys on order_id"):
        report.raise_unless_ok()
    assert gate.status("orders", partition="ds=2026-03-03").exit is Exit.BLOCKED


@pytest.mark.parametrize(
    "at", [datetime(2026, 3, 2, 0, 0, 0, 5), datetime(2026, 3, 3, 7, tzinfo=timezone(timedelta(hours=8)))]
)
def test_times_with_and_without_a_zone(examples, at):
    examples.load("2026-03-01")
    assert Gate(cwd=examples.project).run(at=at).raise_unless_ok().tables[0]["partition"] == "ds=2026-03-01"


def test_a_value_is_never_a_flag(examples):
    assert Gate(cwd=examples.project).run(node="--help").exit is Exit.USAGE
    with pytest.raises(ValueError, match="node is empty"):
        Gate().run(node="")


@pytest.mark.parametrize("script", ["exit 0", "echo Usage", 'echo \'{"verdict": "passed"}\'; kill -9 $$'])
def test_no_verdict_is_no_pass(tmp_path, script):
    binary = tmp_path / "broken"
    binary.write_text(f"#!/bin/sh\n{script}\n")
    binary.chmod(0o755)
    assert Gate(binary=binary).run().exit is Exit.ERRORED


def test_a_missing_binary_is_explained(tmp_path):
    assert "DQGATE_BIN" in Gate(binary=tmp_path / "absent").run().summary()


def test_secrets_stay_out_of_repr():
    assert "hunter2" not in repr(Gate(source="postgres://u:hunter2@db", history="hunter2", env={"P": "hunter2"}))


def test_an_interrupted_task_stops_its_command(examples):
    def interrupt(line):
        if line.isdigit():
            raise KeyboardInterrupt(line)

    with pytest.raises(KeyboardInterrupt) as interrupted:
        Gate(cwd=examples.project).run(
            node="load_orders", command=["sh", "-c", "echo $$; exec sleep 60"], log=interrupt
        )
    with pytest.raises(ProcessLookupError):
        os.kill(int(str(interrupted.value)), 0)
