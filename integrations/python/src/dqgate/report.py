"""What the binary answered."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Any


class Exit(IntEnum):
    """The binary's exit codes."""

    OK = 0
    BLOCKED = 1
    USAGE = 2
    ERRORED = 3
    NODE_FAILED = 4
    SKIP = 99


class GateError(Exception):
    """Downstream tasks must not run."""

    def __init__(self, report: Report) -> None:
        super().__init__(report)
        self.report = report

    def __str__(self) -> str:
        return self.report.summary()


@dataclass(frozen=True)
class Report:
    exit: Exit
    data: dict[str, Any]
    """The binary's JSON. It is empty if the binary stopped before it had any."""
    log: str = ""
    """The last lines of its stderr."""

    @property
    def ok(self) -> bool:
        """Whether downstream tasks may run."""
        return self.exit is Exit.OK

    @property
    def tables(self) -> list[dict[str, Any]]:
        return self.data.get("tables") or []

    def raise_unless_ok(self) -> Report:
        if not self.ok:
            raise GateError(self)
        return self

    def summary(self) -> str:
        """The verdict and each rule in trouble, one to a line."""
        lines = [f"dqgate: {self.data.get('verdict') or self.exit.name.lower()}"]
        for table in self.tables:
            lines.append(f"{table['table']} {table.get('partition', '')}".rstrip())
            lines += [f"  {describe(r)}" for r in table.get("results") or [] if r["status"] != "pass"]
        if self.data.get("error"):
            lines.append(self.data["error"])
        elif not self.ok and (not self.tables or self.exit in (Exit.USAGE, Exit.NODE_FAILED)):
            lines.append(self.log)
        lines += self.data.get("notes") or []
        return "\n".join(lines).rstrip()


def describe(result: dict[str, Any]) -> str:
    column = f" on {result['column']}" if result.get("column") else ""
    return f"{result['status']} {result['id']}{column}: {result['message']}"
