"""Speed and memory of the analysis, on simulated data: python benchmarks/analysis.py [--json] [--rows N]

On a machine that is busy with other work, add --cpu to count processor time in place of elapsed time.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import scoringrules

from beliefkit import scores

BINS = 31
BELIEFKIT = [sys.executable, "-m", "beliefkit"]


Clock = Callable[[], float]


def processor_time() -> float:
    """Seconds used by this process and, except on Windows, by its finished children."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def fastest(clock: Clock, *jobs: Callable[[], object], repeats: int) -> list[float]:
    """Each job's best time. They take turns, so that a busy moment slows them all."""
    best = [float("inf")] * len(jobs)
    for _ in range(repeats):
        for place, job in enumerate(jobs):
            start = clock()
            job()
            best[place] = min(best[place], clock() - start)
    return best


def scoring(clock: Clock, rows: int) -> dict[str, dict[str, float]]:
    random = np.random.default_rng(1)
    reports, outcomes = random.dirichlet(np.ones(BINS), rows), random.integers(0, BINS, rows)
    happened = np.eye(BINS)[outcomes]
    pairs = {
        "ranked_loss": (
            lambda: scores.ranked_loss(reports, outcomes),
            lambda: scoringrules.rps_score(outcomes + 1, reports, backend="numpy"),
        ),
        "quadratic_score": (
            lambda: scores.quadratic_score(reports, outcomes),
            lambda: 1 - scoringrules.brier_score(happened, reports, backend="numpy").sum(axis=1) / 2,
        ),
    }
    results = {}
    for name, (ours, theirs) in pairs.items():
        np.testing.assert_allclose(ours(), theirs(), atol=1e-9)
        mine, peer = fastest(clock, ours, theirs, repeats=3)
        results[name] = {"seconds": mine, "scoringrules_seconds": peer, "times_faster": peer / mine}
    return results


def write_survey(path: Path, rows: int, continuous: bool) -> None:
    """The field guide's columns, so that the decision regression and the payment check run too."""
    random = np.random.default_rng(2)
    beliefs = random.beta(2, 2, rows)
    reports = beliefs if continuous else np.rint(10 * beliefs).astype(int)
    stated = reports / (1 if continuous else 10)
    outcomes, draws = (random.random(rows) < beliefs).astype(int), random.random(rows)
    columns = {
        "respondent": np.arange(rows),
        "village": random.integers(0, rows // 20, rows),
        "belief_report": reports,
        "event_occurred": outcomes,
        "q_draw": draws,
        "won_bsr": (draws <= 1 - (stated - outcomes) ** 2).astype(int),
        "decision_variable": (random.random(rows) < beliefs).astype(int),
        "age": random.integers(18, 70, rows),
        "female": random.integers(0, 2, rows),
        "log_hh_expenditure": random.normal(8, 1, rows).round(4),
    }
    pd.DataFrame(columns).to_csv(path, index=False)


def run(clock: Clock, command: list[str]) -> dict[str, float]:
    """A command's time from start to exit, and its peak memory, sampled every 20 ms."""
    start, peak = clock(), 0
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.02)
        if process.returncode:
            sys.exit(f"{command} failed")
    return {"seconds": clock() - start, "peak_gb": peak / 1e9}


def analyze_binary(clock: Clock, rows: int) -> dict[str, dict[str, float]]:
    results = {}
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "survey.csv")
        command = [*BELIEFKIT, "analyze", "binary", str(file), "--out", str(Path(folder, "report.html"))]
        for name, size, options in (
            ("analyze_binary_tenth", rows // 10, []),
            ("analyze_binary", rows, []),
            ("analyze_binary_continuous_clustered", rows, ["--scale", "1", "--cluster", "village"]),
        ):
            write_survey(file, size, continuous=bool(options))
            results[name] = {"rows": size, **run(clock, command + options)}
    whole, tenth = results["analyze_binary"], results["analyze_binary_tenth"]
    whole["times_a_tenth"] = whole["seconds"] / tenth["seconds"]
    return results


def start_up(clock: Clock) -> dict[str, dict[str, float]]:
    ours, pandas = fastest(
        clock,
        lambda: subprocess.run([*BELIEFKIT, "--help"], stdout=subprocess.DEVNULL, check=True),
        lambda: subprocess.run([sys.executable, "-c", "import pandas"], check=True),
        repeats=5,
    )
    return {"help": {"seconds": ours, "import_pandas_seconds": pandas, "ratio": ours / pandas}}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--cpu", action="store_true")
    options = parser.parse_args()
    clock = processor_time if options.cpu else time.perf_counter
    results = scoring(clock, options.rows) | start_up(clock) | analyze_binary(clock, options.rows)
    binary = results["analyze_binary"]
    targets = {
        "ranked loss twice as fast as scoringrules": results["ranked_loss"]["times_faster"] >= 2,
        "quadratic score twice as fast as scoringrules": results["quadratic_score"]["times_faster"] >= 2,
        "analyze binary under 15 s": binary["seconds"] < 15,
        "analyze binary under 1.5 GB": binary["peak_gb"] < 1.5,
        "ten times the rows in at most twelve times the time": binary["times_a_tenth"] <= 12,
        "--help faster than importing pandas": results["help"]["ratio"] < 1,
    }
    if options.json:
        print(json.dumps({"rows": options.rows, **results, "targets": targets}, indent=2))
        return
    for name, figures in results.items():
        print(f"{name}: " + ", ".join(f"{key} {round(value, 2):,}" for key, value in figures.items()))
    for target, met in targets.items():
        print(f"{'met' if met else 'MISSED'}: {target}")


if __name__ == "__main__":
    main()
