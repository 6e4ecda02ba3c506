"""Verifies the contracts in one session, as `soda contract verify` does one, and prints the findings as JSON."""

import json
import sys
from pathlib import Path

from soda_core.common.yaml import ContractYamlSource, DataSourceYamlSource
from soda_core.contracts.contract_verification import ContractVerificationSession

COUNTS = {
    "missing": "missing_count",
    "invalid": "invalid_count",
    "duplicate": "duplicate_count",
    "failed_rows": "failed_rows_count",
}


def main() -> None:
    here = Path(__file__).parent
    session = ContractVerificationSession.execute(
        data_source_yaml_sources=[DataSourceYamlSource.from_file_path(str(here / "source.yml"))],
        contract_yaml_sources=[ContractYamlSource.from_file_path(str(path)) for path in here.glob("contract*.yml")],
    )
    if session.has_errors:
        sys.exit(session.get_errors_str())
    findings = {}
    results = [result for contract in session.contract_verification_results for result in contract.check_results]
    for result in results:
        count = COUNTS.get(result.check.type)
        value = result.diagnostic_metric_values[count] if count else result.threshold_value
        findings[result.check.name] = {"passed": result.is_passed, "value": float(value)}
    print(json.dumps(findings))


if __name__ == "__main__":
    main()
