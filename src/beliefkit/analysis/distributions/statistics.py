"""What each answer says: its centre, its spread and its shape."""

import numpy as np
import pandas as pd
from scipy.special import entr

from beliefkit.core.bins import Bins
from beliefkit.scores import Floats

QUANTILES = {"q05": 0.05, "q10": 0.1, "q25": 0.25, "median": 0.5, "q75": 0.75, "q90": 0.9, "q95": 0.95}
ROUNDING = 1e-9
# A million integer shares cannot be split evenly over 31 bins, so "uniform" allows a few millionths.
_UNIFORM_RANGE = 1e-5
_MANY_BINS = 15


def describe(probabilities: Floats, bins: Bins, *, ordered: bool = True) -> pd.DataFrame:
    """One row of statistics per distribution. Those that the bins cannot give are left out.

    The mean and SD put each bin's mass at its value or midpoint. Quantiles spread it evenly over the bin.
    """
    columns: dict[str, object] = {}
    if bins.points is not None:
        points = np.array(bins.points)
        mean = probabilities @ points
        variance = np.einsum("ij,ij->i", probabilities, np.square(points - mean[:, None]))
        columns |= {"mean": mean, "sd": np.sqrt(variance)}
    cumulative = probabilities.cumsum(axis=1)
    if bins.closed_edges is not None:
        edges = np.array(bins.closed_edges)
        found = {name: quantile(cumulative, edges, level) for name, level in QUANTILES.items()}
        columns |= {**found, "iqr": found["q75"] - found["q25"]}
    if bins.edges is not None and bins.is_open:
        columns["tail_mass"] = probabilities[:, [0, -1]] @ np.isinf([bins.edges[0], bins.edges[-1]])
    if ordered:
        inner = cumulative[:, :-1].clip(max=1)
        columns["expected_ranked_loss"] = np.einsum("ij,ij->i", inner, 1 - inner)
    used = np.count_nonzero(probabilities, axis=1)
    return pd.DataFrame(
        {
            **columns,
            "entropy": entr(probabilities).sum(axis=1),
            "bins_used": used,
            "single_bin": used == 1,
            "uniform": np.ptp(probabilities, axis=1) < _UNIFORM_RANGE,
        }
    )


def count_twins(probabilities: Floats) -> int:
    """The most answers that agree to six places in many bins, which people seldom do unprompted.

    Answers with an empty bin, or with only two heights (100 points spread evenly), are easy to share.
    """
    if probabilities.shape[1] < _MANY_BINS:
        return 0
    full = probabilities[probabilities.min(axis=1) > 0]
    detailed = full[(np.diff(np.sort(full)) > _UNIFORM_RANGE).sum(axis=1) > 1]
    return int(pd.DataFrame(detailed.round(6)).value_counts().to_numpy().max(initial=0))


def quantile(cumulative: Floats, edges: Floats, level: float) -> Floats:
    """Each row's quantile. Where empty bins leave a range of them, its middle."""
    rows = np.arange(len(cumulative))
    total = np.zeros(len(cumulative))
    for nudge in (-ROUNDING, ROUNDING):
        index = (cumulative < level + nudge).sum(axis=1)
        below = np.where(index > 0, cumulative[rows, index - 1], 0)
        part = ((level - below) / (cumulative[rows, index] - below)).clip(0, 1)
        total += edges[index] + part * np.diff(edges)[index]
    return total / 2
