import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

os.environ.update(DO_NOT_TRACK="1", SCARF_ANALYTICS="false", DAGSTER_DISABLE_TELEMETRY="1")
os.environ["PATH"] = os.pathsep.join(
    [str(Path(os.environ["DQGATE_BIN"]).parent), os.environ["PATH"], str(Path(os.environ["DBT_BIN"]).parent)]
)


class Examples:
    """A copy of the scheduler examples. Its load has a weak failure on 2026-03-02 and a strong one on 2026-03-03."""

    def __init__(self, root):
        self.root = root
        self.project = root / "scheduled"
        leftovers = shutil.ignore_patterns("warehouse", "published", ".dqgate", "target", "*.duckdb")
        for name in ("scheduled", "airflow", "dagster", "cron", "dbt", "dolphinscheduler", "argo"):
            shutil.copytree(Path(__file__).parents[3] / "examples" / name, root / name, ignore=leftovers)

    def dqgate(self, *words):
        done = subprocess.run([os.environ["DQGATE_BIN"], *words], cwd=self.project, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def load(self, day):
        subprocess.run([self.project / "load.sh", day], check=True)

    def approve(self, day):
        self.dqgate("approve", "--table", "orders", "--partition", f"ds={day}", "--reason", "a known repeat")

    def recorded(self, run_id):
        return json.loads(self.dqgate("history", run_id, "--format", "json"))

    def published(self):
        return {path.stem for path in self.project.glob("published/*.csv")}

    def add_rule(self, rule):
        with (self.project / "rules/orders.yml").open("a") as rules:
            rules.write(f"  - {rule}\n")


@pytest.fixture
def examples(tmp_path):
    return Examples(tmp_path)


@pytest.fixture(scope="module")
def shared_examples(tmp_path_factory):
    return Examples(tmp_path_factory.mktemp("examples"))
