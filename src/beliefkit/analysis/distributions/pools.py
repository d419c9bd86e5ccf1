"""A group's answers as one distribution."""

import numpy as np
import pandas as pd
from scipy import stats
from scipy.special import softmax

from beliefkit.analysis.comparisons import ALPHA
from beliefkit.core.bins import Bins
from beliefkit.scores import Floats

# One zero would veto its bin in the log pool, so each answer is first mixed with this much of a uniform one.
SMOOTHING = 0.01


def pool(probabilities: Floats, bins: Bins, smoothing: float = SMOOTHING) -> pd.DataFrame:
    """The linear and the log pool, one row per bin, each with a pointwise 95% band (NaN for one answer).

    The linear band is the t interval of the mean. The log pool's is the delta method's, on the log scale.
    """
    count = len(probabilities)
    logs = np.log((1 - smoothing) * probabilities + smoothing / len(bins))
    linear, log = probabilities.mean(axis=0), softmax(logs.mean(axis=0))
    half = log_half = np.full(len(bins), np.nan)
    if count > 1:
        factor = stats.t.ppf(1 - ALPHA / 2, count - 1) / np.sqrt(count)
        half = factor * probabilities.std(axis=0, ddof=1)
        log_half = factor * (logs - (logs @ log)[:, None]).std(axis=0, ddof=1)
    return pd.DataFrame(
        {
            "bin": np.arange(1, len(bins) + 1),
            "label": bins.labels,
            "linear": linear,
            "linear_low": (linear - half).clip(min=0),
            "linear_high": (linear + half).clip(max=1),
            "log": log,
            "log_low": log * np.exp(-log_half),
            "log_high": (log * np.exp(log_half)).clip(max=1),
        }
    )
