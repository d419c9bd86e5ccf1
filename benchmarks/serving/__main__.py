"""What benchmarks/server.py runs, in the environment that has oTree."""

import argparse
import asyncio
import json
import os
import platform
import resource
from dataclasses import asdict
from importlib.metadata import version

from serving import measures
from serving.servers import Beliefkit, Otree, Server


async def measure(kind: type[Server], python: str, *, quick: bool) -> dict:
    is_ours, rounds = kind is Beliefkit, 2 if quick else 3
    async with kind.running(python) as server:
        rate = await measures.edits_per_cpu_second(server, 3 if quick else 10)
    async with kind.running(python) as server:
        # oTree's edits take long enough to be timed on a few screens, and too long to fill many.
        people, turns = (measures.AT_ONCE, 2 if quick else 6) if is_ours else (2, 1 if quick else 2)
        history = await measures.history_cost_ratio(server, people, turns)
    for first in (1000, 0) if is_ours else (0,):
        async with kind.running(python) as server:
            levels = await measures.climb(server, rounds, first, 2000 if quick else measures.LEVELS[-1])
        if carried := [level for level in levels if level.is_carried]:
            break
    return {
        "edits_per_cpu_second": round(rate),
        "history_cost_ratio": round(history, 2),
        "respondents_carried": carried[-1].respondents if carried else 0,
        "levels": [rounded(level) for level in levels],
    }


def rounded(level: measures.Level) -> dict:
    return {name: round(value) for name, value in asdict(level).items()}


async def compare(python: str, *, quick: bool) -> dict:
    ours, theirs = [await measure(kind, python, quick=quick) for kind in (Beliefkit, Otree)]
    async with Beliefkit.running(python) as server:
        ours["with_dashboard_open"] = rounded(await measures.watched(server, 2 if quick else 3))
    return {
        "edits_per_cpu_ratio": round(ours["edits_per_cpu_second"] / theirs["edits_per_cpu_second"], 1),
        "respondents_carried": ours["respondents_carried"],
        "history_cost_ratio": ours["history_cost_ratio"],
        "beliefkit": ours,
        "otree": theirs | {"version": version("otree")},
        "machine": {
            "system": f"{platform.system()} {platform.machine()}",
            "cores": os.cpu_count(),
            "load_average": round(os.getloadavg()[1], 1),
        },
    }


def show(result: dict) -> None:
    print(f"{'':<44}{'oTree':>8}{'beliefkit':>11}")
    for name, key in {
        "Edits saved per CPU-second": "edits_per_cpu_second",
        "Respondents carried, with p95 under 250 ms": "respondents_carried",
        "Cost of the 500th edit over the 15th": "history_cost_ratio",
    }.items():
        print(f"{name:<44}{result['otree'][key]:>8,}{result['beliefkit'][key]:>11,}")
    print(f"Edits per CPU-second: {result['edits_per_cpu_ratio']} times oTree's.")


def main() -> None:
    parser = argparse.ArgumentParser(prog="benchmarks/server.py", description="The server beside oTree 6.")
    parser.add_argument("python", help=argparse.SUPPRESS)
    parser.add_argument("--json", action="store_true", help="print one JSON object; progress goes to stderr")
    parser.add_argument("--quick", action="store_true", help="shorter and noisier, up to 2,000 respondents")
    options = parser.parse_args()
    # Each respondent keeps a connection open. The servers inherit this limit.
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(10_000, hard), hard))
    result = asyncio.run(compare(options.python, quick=options.quick))
    if options.json:
        print(json.dumps(result, indent=2))
    else:
        show(result)


main()
