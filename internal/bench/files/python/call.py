"""Times the package's Gate.run, and prints the seconds of each call."""

import sys
import time

from dqgate import Gate


def main() -> None:
    binary, config, source, history, repeats = sys.argv[1:]
    gate = Gate(binary=binary, config=config, source=source, history=history)
    for _ in range(int(repeats)):
        started = time.perf_counter()
        report = gate.run(at="2027-01-03")
        if report.exit != 0:
            sys.exit(f"exit code {report.exit}")
        print(time.perf_counter() - started)


if __name__ == "__main__":
    main()
