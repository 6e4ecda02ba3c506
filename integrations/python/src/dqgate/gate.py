"""Starts the binary and reads its answer."""

import json
import logging
import os
import subprocess
import tempfile
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from dqgate.report import Exit, Report

Trigger = Literal["scheduled", "backfill", "test", "manual"]
Log = Callable[[str], object]

_log: Log = logging.getLogger("dqgate").info
_SECONDS_TO_STOP = 20


@dataclass(frozen=True, kw_only=True)
class Gate:
    """A dqgate project, and how to run the binary on it."""

    config: str | os.PathLike[str] | None = None
    """The project's dqgate.yml. By default the binary looks for it from `cwd`."""
    source: str | None = field(default=None, repr=False)
    history: str | None = field(default=None, repr=False)
    cwd: str | os.PathLike[str] | None = None
    env: Mapping[str, str] = field(default_factory=dict, repr=False)
    """Added to the environment, as for a `${PG_PASSWORD}` in dqgate.yml."""
    binary: str | os.PathLike[str] | None = None
    """By default $DQGATE_BIN, or else `dqgate` on the PATH."""

    def run(
        self,
        *,
        node: str | None = None,
        table: str | None = None,
        at: datetime | str | None = None,
        partition: str | None = None,
        trigger: Trigger | None = None,
        scheduler_run_id: str | None = None,
        command: Sequence[str] = (),
        log: Log = _log,
    ) -> Report:
        """Runs `command`, if there is one, then checks, records and alerts. A naive `at` is in the project's zone."""
        if isinstance(command, str):
            raise TypeError('command is a list of words, such as ["dbt", "run"] or ["sh", "-c", script]')
        flags = _flags(
            node=node,
            table=table,
            at=at,
            partition=partition,
            trigger=trigger,
            scheduler_run_id=scheduler_run_id,
            source=self.source,
            history=self.history,
        )
        return self._call("run", [*flags, *(["--", *command] if command else [])], log)

    def status(
        self, table: str, *, at: datetime | str | None = None, partition: str | None = None, log: Log = _log
    ) -> Report:
        """Asks whether a partition may be read. One that has not been checked gives `Exit.ERRORED`."""
        return self._call("status", _flags(table=table, at=at, partition=partition, history=self.history), log)

    def lint(self, *, log: Log = _log) -> Report:
        """Checks the project's files, and lists their tables and rules."""
        return self._call("lint", _flags(source=self.source), log)

    def _call(self, subcommand: str, arguments: Sequence[str], log: Log) -> Report:
        env = {**os.environ, **self.env}
        binary = os.fspath(self.binary or env.get("DQGATE_BIN") or "dqgate")
        words = [binary, subcommand, *_flags(format="json", config=self.config), *arguments]
        last_lines: deque[str] = deque(maxlen=20)
        with tempfile.TemporaryFile() as stdout:
            try:
                process = subprocess.Popen(
                    words,
                    cwd=self.cwd,
                    env=env,
                    stdin=subprocess.DEVNULL,
                    stdout=stdout,
                    stderr=subprocess.PIPE,
                    encoding="utf-8",
                    errors="replace",
                )
            except OSError as error:
                return Report(Exit.USAGE, {}, f"cannot start dqgate: {error}. Put it on the PATH, or set DQGATE_BIN.")
            with process:
                try:
                    for line in process.stderr or ():
                        last_lines.append(line.rstrip())
                        log(last_lines[-1])
                    process.wait()
                except BaseException:  # schedulers end a task by raising in it
                    _stop(process)
                    raise
            stdout.seek(0)
            return _report(process.returncode, stdout.read(), "\n".join(last_lines))


def _flags(**values: str | datetime | os.PathLike[str] | None) -> list[str]:
    """One word for each flag, so that no value can pass for a flag of its own."""
    flags = []
    for name, value in values.items():
        if isinstance(value, datetime):
            value = value.isoformat(sep="T" if value.tzinfo else " ", timespec="seconds")
        if value == "":
            raise ValueError(f"{name} is empty")
        if value is not None:
            flags.append(f"--{name.replace('_', '-')}={os.fspath(value)}")
    return flags


def _stop(process: subprocess.Popen[str]) -> None:
    """SIGTERM lets the binary cancel its queries and pass the signal to its command."""
    process.terminate()
    try:
        process.communicate(timeout=_SECONDS_TO_STOP)
    except subprocess.TimeoutExpired:
        process.kill()


def _report(code: int, stdout: bytes, log: str) -> Report:
    """Fails closed: a crash, or success with no answer, is an error."""
    try:
        data = json.loads(stdout)
    except ValueError:
        data = None
    data = data if isinstance(data, dict) else {}
    if code not in list(Exit) or (code == Exit.OK and not data):
        return Report(Exit.ERRORED, {}, f"{log}\ndqgate ended with code {code} and no verdict".lstrip())
    return Report(Exit(code), data, log)
