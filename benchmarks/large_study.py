"""`data` and `pay` on a large simulated study: python benchmarks/large_study.py [--json] [-n 100000]

Each command runs with a terminal on its standard error, to see that it shows progress. It needs Linux or macOS.
"""

import argparse
import json
import os
import pty
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

MOST_MEGABYTES = 1000
STUDY = """
title = "Large"

[payment]
currency = "USD"
fee = 1
prize = 5

[[question]]
id = "rain"
type = "binary"
text = "Will it rain?"

[[question]]
id = "heat"
type = "distribution"
text = "How hot will it be?"
edges = "60:122:2"
time_limit = 60   # Simulated respondents make edits only on timed pages.
"""
MEASURED = {
    "data": "data study.toml --out data",
    "data_parquet": "data study.toml --out data --format parquet",
    "data_stata": "data study.toml --out data --format dta",
    "pay": "pay study.toml --out payments.csv",
    "pay_recorded": "pay study.toml --out batch.csv --prolific bonuses.csv --record",
    "backup": "backup study.toml --out backup.sqlite",
}


def run(command: str, folder: str) -> dict:
    """A command's time and peak memory, and how many different percentages its progress bar showed."""
    screen, terminal = pty.openpty()
    began, shown = time.monotonic(), bytearray()
    process = subprocess.Popen(
        [sys.executable, "-m", "beliefkit", *command.split(), "--db", "study.sqlite"],
        cwd=folder,
        env=os.environ | {"TERM": "xterm"},
        stdout=subprocess.DEVNULL,
        stderr=terminal,
    )
    os.close(terminal)
    with suppress(OSError):  # Linux reports the end of a terminal's output as an error.
        while read := os.read(screen, 65_536):
            shown += read
    os.close(screen)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"beliefkit {command} failed:\n{shown[-2000:].decode(errors='replace')}")
    result = {
        "seconds": round(time.monotonic() - began, 1),
        "cpu_seconds": round(usage.ru_utime + usage.ru_stime, 1),
        "peak_megabytes": round(usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6),
        "progress_steps": len(set(re.findall(rb"\d+%", shown))),
    }
    print(f"{command}: {result}", file=sys.stderr)
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-n", type=int, default=100_000, help="how many respondents to simulate")
    parser.add_argument("--only", nargs="+", choices=MEASURED, default=list(MEASURED), help="what to measure")
    parser.add_argument("--json", action="store_true", help="print one JSON object; progress goes to stderr")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="beliefkit-benchmark-") as folder:
        Path(folder, "study.toml").write_text(STUDY, encoding="utf-8")
        run(f"simulate study.toml -n {options.n} --seed 1", folder)
        run("resolve study.toml rain=yes heat=90", folder)
        results = {name: run(MEASURED[name], folder) for name in options.only}
    holds = all(
        each["peak_megabytes"] < MOST_MEGABYTES and each["progress_steps"] > 1 for each in results.values()
    )
    if options.json:
        print(json.dumps({"respondents": options.n, **results, "under_1_gb_with_progress": holds}, indent=2))
    else:
        print(f"{'All' if holds else 'Not all'} stayed under 1 GB and showed progress.")


if __name__ == "__main__":
    main()
