"""A real Airflow on loopback: its API server, and its scheduler with the local executor."""

import contextlib
import os
import secrets
import signal
import socket
import subprocess
import time

import httpx


class Airflow:
    def __init__(self, url, log):
        self.http = httpx.Client(base_url=f"{url}/api/v2", timeout=60, trust_env=False)
        self.log = log

    def call(self, method, path, **body):
        response = self.http.request(method, path, json=body or None)
        assert response.is_success, f"{path}: {response.text}"
        return response.json()

    def until(self, what, probe):
        deadline = time.monotonic() + 300
        while not (found := probe()):
            assert time.monotonic() < deadline, f"gave up waiting for {what}:\n{self.log.read_text()[-6000:]}"
            time.sleep(0.5)
        return found

    def is_up(self):
        with contextlib.suppress(httpx.TransportError):
            return self.http.get("/version").is_success

    def start(self, dag, run_id, **dates):
        self.call("POST", f"/dags/{dag}/dagRuns", dag_run_id=run_id, **dates)

    def runs(self, dag):
        return self.call("GET", f"/dags/{dag}/dagRuns")["dag_runs"]

    def tasks(self, dag, run_id):
        """Each task's state and number of tries."""
        tasks = self.call("GET", f"/dags/{dag}/dagRuns/{run_id}/taskInstances")["task_instances"]
        return {task["task_id"]: (task["state"], task["try_number"]) for task in tasks}

    def finished(self, dag, run_id):
        self.until(run_id, lambda: self.call("GET", f"/dags/{dag}/dagRuns/{run_id}")["state"] in ("success", "failed"))
        return self.tasks(dag, run_id)

    def results(self, dag, run_id, task):
        return self.call("GET", f"/dags/{dag}/dagRuns/{run_id}/taskInstances/{task}/xcomEntries/dqgate")["value"]

    def retry(self, dag, run_id, task):
        path = f"/dags/{dag}/clearTaskInstances"
        self.call("POST", path, dry_run=False, dag_run_id=run_id, task_ids=[task], include_downstream=True)


@contextlib.contextmanager
def running_airflow(home, dags):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    settings = {
        "CORE__DAGS_FOLDER": dags,
        "CORE__LOAD_EXAMPLES": False,
        "CORE__DAGS_ARE_PAUSED_AT_CREATION": False,
        "CORE__PARALLELISM": 3,
        "CORE__SIMPLE_AUTH_MANAGER_ALL_ADMINS": True,
        "CORE__EXECUTION_API_SERVER_URL": f"{url}/execution/",
        "API__BASE_URL": url,
        "API_AUTH__JWT_SECRET": secrets.token_hex(32),
    }
    env = {**os.environ, "AIRFLOW_HOME": str(home), **{f"AIRFLOW__{k}": str(v) for k, v in settings.items()}}
    airflow = Airflow(url, home / "airflow.log")
    with airflow.log.open("w") as log, contextlib.ExitStack() as servers:
        options = {"env": env, "stdout": log, "stderr": log}
        for step in (["db", "migrate"], ["dags", "reserialize"]):
            assert subprocess.run(["airflow", *step], **options).returncode == 0, airflow.log.read_text()

        def serve(*words):
            servers.callback(stop, subprocess.Popen(["airflow", *words], start_new_session=True, **options))

        serve("api-server", "--host", "127.0.0.1", "--port", str(port))
        airflow.until("the API server", airflow.is_up)
        serve("scheduler", "--skip-serve-logs")
        token = airflow.http.get(f"{url}/auth/token").json()["access_token"]
        airflow.http.headers["Authorization"] = f"Bearer {token}"
        yield airflow


def stop(server):
    os.killpg(server.pid, signal.SIGKILL)
    server.wait()
