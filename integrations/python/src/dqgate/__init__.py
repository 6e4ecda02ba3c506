"""Runs the dqgate binary. The rules and every verdict are the binary's; `dqgate.airflow` and `dqgate.dagster` relay them."""

from dqgate.gate import Gate, Trigger
from dqgate.report import Exit, GateError, Report

__all__ = ["Exit", "Gate", "GateError", "Report", "Trigger"]
