"""Verifies the contract as `soda contract verify` does, and prints the findings as JSON."""

import json
import sys
from pathlib import Path

from soda_core.contracts import verify_contract_locally

COUNTS = {
    "missing": "missing_count",
    "invalid": "invalid_count",
    "duplicate": "duplicate_count",
    "failed_rows": "failed_rows_count",
}


def main() -> None:
    here = Path(__file__).parent
    session = verify_contract_locally(
        data_source_file_path=str(here / "source.yml"),
        contract_file_path=str(here / "contract.yml"),
    )
    if session.has_errors:
        sys.exit(session.get_errors_str())
    findings = {}
    for result in session.contract_verification_results[0].check_results:
        count = COUNTS.get(result.check.type)
        value = result.diagnostic_metric_values[count] if count else result.threshold_value
        findings[result.check.name] = {"passed": result.is_passed, "value": float(value)}
    print(json.dumps(findings))


if __name__ == "__main__":
    main()
