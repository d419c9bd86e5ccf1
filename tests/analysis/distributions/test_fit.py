import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, stats

from beliefkit.analysis.distributions.fit import fit_histograms
from beliefkit.core.bins import Bins
from beliefkit.errors import InputError

SURVEY = Bins.from_edges("-inf,-12,-8,-4,-2,0,2,4,8,12,inf")
EDGES = np.array(SURVEY.edges)


def fit(first_bin, *weights, limits=None):
    row = np.zeros(10)
    row[first_bin : first_bin + len(weights)] = weights
    return fit_histograms(row[None] / row.sum(), SURVEY, limits).iloc[0].rename(lambda name: name[4:])


def test_one_bin_gets_a_triangle_over_it():
    found, triangle = fit(7, 1), stats.triang(0.5, 4, 4)
    assert (found["shape"], found["low"], found["high"], found["mean"]) == ("triangle", 4, 8, 6)
    assert found["sd"] == pytest.approx(triangle.std())
    assert found["iqr"] == pytest.approx(np.ptp(triangle.ppf([0.25, 0.75])))


@pytest.mark.parametrize(("weights", "low", "high"), [((8, 92), 3, 8), ((92, 8), 2, 4.5), ((50, 50), 2, 6)])
def test_two_adjacent_bins_get_a_triangle_that_gives_each_its_mass(weights, low, high):
    found = fit(6, *weights)
    assert (found["low"], found["high"], found["error"]) == pytest.approx((low, high, 0))
    assert stats.triang(0.5, low, high - low).cdf(4) == pytest.approx(weights[0] / 100)


def test_two_bins_with_a_gap_keep_their_histogram():
    found, histogram = fit(4, 3, 0, 0, 1), stats.rv_histogram(([3, 0, 1], [-2, 0, 4, 8]), density=False)
    assert found["shape"] == "histogram"
    assert (found["mean"], found["sd"], found["median"]) == pytest.approx((0.75, histogram.std(), -2 / 3))


@pytest.mark.parametrize(
    ("a", "b", "low", "high"), [(2, 5, -2, 12), (3, 3, 0, 8), (2, 4, -4, 25), (4, 3, -20, 18)]
)
def test_a_binned_beta_is_recovered_with_its_open_ends(a, b, low, high):
    truth = stats.beta(a, b, low, high - low)
    found = fit(0, *np.diff(truth.cdf(EDGES)))
    assert found[["a", "b", "low", "high"]].tolist() == pytest.approx([a, b, low, high], rel=2e-3)
    assert found[["mean", "median", "sd"]].tolist() == pytest.approx(
        [truth.mean(), truth.median(), truth.std()], rel=1e-3
    )


def test_the_fit_is_as_close_as_scipys_least_squares():
    random = np.random.default_rng(2)
    for _ in range(25):
        first = random.integers(1, 6)
        weights = random.integers(1, 30, random.integers(4, 11 - first))
        found, reported = fit(first, *weights), np.cumsum(weights) / weights.sum()
        low, points = EDGES[first], EDGES[first + 1 : first + len(weights)]
        top = EDGES[first + len(weights)]

        def gaps(x, low=low, points=points, reported=reported, top=top):
            return (
                stats.beta.cdf(points, x[0], x[1], low, (x[2] if np.isinf(top) else top) - low)
                - reported[:-1]
            )

        best = optimize.least_squares(gaps, [2, 2, 16], bounds=([1.0001, 1.0001, 12], [1000, 1000, 36]))
        assert np.square(gaps(found[["a", "b", "high"]].tolist())).sum() <= 2 * best.cost + 1e-7


def test_an_open_end_stays_within_its_limit():
    assert fit(6, 5, 5, 5, 85, limits=(-38, 38))["high"] == pytest.approx(38)
    with pytest.raises(InputError, match="one above 12"):
        fit(6, 1, limits=(-38, 10))


def test_an_open_end_is_not_estimated_from_too_few_bins():
    assert fit(7, 2, 5, 3)["high"] == pytest.approx(16)


def test_a_two_peaked_answer_shows_its_poor_fit():
    assert fit(3, 45, 5, 0, 5, 45)["error"] > 0.1


@given(st.lists(st.integers(0, 20), min_size=10, max_size=10).filter(any))
def test_every_answer_gets_a_finite_fit_inside_the_limits(counts):
    found = fit(0, *counts)
    assert -36.001 <= found["low"] < found["median"] < found["high"] <= 36.001
    assert found["sd"] > 0 and 0 <= found["error"] < 1
