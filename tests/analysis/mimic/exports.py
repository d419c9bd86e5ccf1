"""Made-up subjects in the layout of the original app's oTree export."""

import json

import numpy as np
import pandas as pd

from beliefkit.core.mimic import make_target

SHAPES = ("symmetric", "skewed", "bimodal", "random")
DESIGN = [(seconds, shape, bins) for seconds in (45, 15) for bins in (7, 15, 30) for shape in SHAPES]
TARGETS = [make_target(shape, bins, seed) for seed, (_, shape, bins) in enumerate(DESIGN)]


def history(screen, steps, start=0.0):
    """A history whose events, given as (ms, accuracy), reach that accuracy by scaling the target."""
    target = np.array(TARGETS[screen - 1])
    return json.dumps(
        [{"delay_ms": ms, "data": (share * target).tolist()} for ms, share in [(0, start), *steps]]
    )


def subject(code, arm="ours", steps=lambda screen: [(2000, 0.4), (9000, 0.7)], start=0.0, **columns):
    row = {
        "participant.code": code,
        "participant._index_in_pages": 81,
        "participant.payoff": 2.5,
        "participant.interface": arm,
    }
    for screen, target in enumerate(TARGETS, 1):
        row[f"distribution.{screen}.player.model_data"] = json.dumps(target)
        row[f"distribution.{screen}.player.history"] = history(screen, steps(screen), start)
        row[f"distribution.{screen}.player.score"] = None
    return row | columns


def export(*subjects):
    return pd.DataFrame(subjects, index=range(2, len(subjects) + 2))
