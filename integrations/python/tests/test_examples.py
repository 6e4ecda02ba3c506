"""cron's Makefile and dbt run as they are. For DolphinScheduler and Argo, only their tasks' scripts do."""

import json
import os
import subprocess

import httpx
import pytest
import yaml

TOKEN = "a-token-of-some-length"
DAYS = pytest.mark.parametrize(("day", "code"), [(1, 0), (2, 0), (3, 1)])


@DAYS
def test_cron_with_make(examples, day, code):
    subprocess.run(["make", "-C", examples.root / "cron", f"DAY=2026-03-0{day}"], env={"PATH": os.environ["PATH"]})
    assert examples.published() == (set() if code else {f"2026-03-0{day}"})
    assert f"2026-03-0{day}" in examples.dqgate("history")


def test_dbt(examples):
    def run(*words):
        return subprocess.run([examples.root / "dbt/run.sh", *words], capture_output=True, text=True)

    blocked = run("--vars", "{keys: 199}")
    assert blocked.returncode == 1 and "keys" in blocked.stdout and "revenue" not in blocked.stdout, blocked
    passed = run()
    assert passed.returncode == 0 and "main.revenue" in passed.stdout, passed


def dolphinscheduler_task(examples, file, day):
    script = (examples.root / "dolphinscheduler" / file).read_text()
    for parameter, value in {
        "${system.datetime}": f"2026030{day + 1}020000",
        "${system.task.instance.id}": "41",
        "$[yyyy-MM-dd-1]": f"2026-03-0{day}",
        "${dqgate_token}": TOKEN,
        "/srv/pipelines": str(examples.root),
    }.items():
        script = script.replace(parameter, value)
    return script


@DAYS
def test_dolphinscheduler_script(examples, day, code):
    script = dolphinscheduler_task(examples, "shell-task.sh", day)
    assert subprocess.run(["sh", "-c", script + "\necho the next line"]).returncode == code


@DAYS
def test_dolphinscheduler_request(examples, day, code):
    examples.load(f"2026-03-0{day}")
    task = json.loads(dolphinscheduler_task(examples, "http-task.json", day))
    serve = [os.environ["DQGATE_BIN"], "serve", "--listen", "127.0.0.1:0"]
    env = {**os.environ, "DQGATE_TOKEN": TOKEN}
    with subprocess.Popen(serve, cwd=examples.project, env=env, stdout=subprocess.PIPE, text=True) as server:
        try:
            response = httpx.request(
                task["httpMethod"],
                server.stdout.readline().strip() + httpx.URL(task["url"]).path,
                headers={header["prop"]: header["value"] for header in task["httpParams"]},
                content=task["httpBody"],
                timeout=60,
                trust_env=False,
            )
        finally:
            server.terminate()
    assert response.status_code == (409 if code else 200)
    assert response.json()["tables"][0]["partition"] == f"ds=2026-03-0{day}"


@DAYS
def test_argo_scripts(examples, day, code):
    workflow = yaml.safe_load((examples.root / "argo/orders.yaml").read_text())
    env = {**os.environ, "AT": f"2026-03-0{day + 1}T02:00:00Z", "RUN": "orders-1", "HISTORY": "history.db"}
    load, publish = (t["container"] for t in workflow["spec"]["workflowSpec"]["templates"][1:])
    assert subprocess.run(load["command"] + load["args"], cwd=examples.project, env=env).returncode == code
    if code == 0:
        subprocess.run(publish["command"] + publish["args"], cwd=examples.project, env=env, check=True)
        assert examples.published() == {f"2026-03-0{day}"}
