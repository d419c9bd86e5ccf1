import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from beliefkit.analysis.distributions.pools import pool
from beliefkit.analysis.distributions.scoring import coverage, pit_histogram, score_answers
from beliefkit.analysis.distributions.statistics import QUANTILES, describe
from beliefkit.core.bins import Bins

BINS = Bins.from_edges([0, 10, 20, 40])


def test_an_answers_statistics_match_those_worked_out_on_paper():
    row = describe(np.array([[0.2, 0.5, 0.3]]), BINS).iloc[0]
    assert row["mean"] == pytest.approx(1 + 7.5 + 9)
    assert row["sd"] == pytest.approx(math.sqrt(5 + 112.5 + 270 - 17.5**2))
    assert (row["q10"], row["median"], row["q90"]) == pytest.approx((5, 16, 40 - 20 / 3))
    assert row["entropy"] == pytest.approx(stats.entropy([2, 5, 3]))
    assert row["expected_ranked_loss"] == pytest.approx(0.16 + 0.21)


def test_the_median_of_two_equal_peaks_lies_midway_between_them():
    assert describe(np.array([[0.5, 0, 0.5]]), BINS)["median"][0] == pytest.approx(15)


def test_an_open_bin_is_as_wide_as_its_neighbour():
    row = describe(np.array([[0.5, 0, 0, 0.5]]), Bins.from_edges("-inf,0,2,6,inf")).iloc[0]
    assert (row["mean"], row["tail_mass"]) == ((-1 + 8) / 2, 1)


def test_single_bin_and_uniform_answers_are_flagged():
    table = describe(np.array([[0, 1, 0], [0.333334, 0.333333, 0.333333], [0.34, 0.33, 0.33]]), BINS)
    assert table["single_bin"].tolist() == [True, False, False]
    assert table["uniform"].tolist() == [False, True, False]


@given(st.lists(st.integers(0, 9), min_size=3, max_size=3).filter(any))
def test_each_quantile_has_its_share_of_the_histogram_below_it(counts):
    row = describe(np.array([counts]) / sum(counts), BINS).iloc[0]
    histogram = stats.rv_histogram((counts, BINS.edges), density=False)
    assert histogram.cdf([row[name] for name in QUANTILES]) == pytest.approx(list(QUANTILES.values()))


def test_the_pools_are_the_arithmetic_and_geometric_means():
    answers = np.array([[0.1, 0.3, 0.6], [0.4, 0.3, 0.3], [0.2, 0.7, 0.1]])
    table = pool(answers, BINS, smoothing=0)
    assert table["linear"].tolist() == pytest.approx([0.7 / 3, 1.3 / 3, 1 / 3])
    assert table["log"].tolist() == pytest.approx(stats.gmean(answers) / stats.gmean(answers).sum())
    assert table["linear_high"][0] == pytest.approx(
        stats.ttest_1samp(answers[:, 0], 0).confidence_interval().high
    )


def test_zeros_veto_no_bin_of_the_log_pool():
    assert pool(np.eye(3), BINS)["log"].tolist() == pytest.approx([1 / 3] * 3)


def test_the_log_pools_band_agrees_with_the_bootstrap():
    random = np.random.default_rng(5)
    answers = random.dirichlet([2, 5, 3], 400)
    means = np.exp(np.log(0.99 * answers + 0.01 / 3)[random.integers(0, 400, (2000, 400))].mean(axis=1))
    band = np.quantile(means / means.sum(axis=1, keepdims=True), [0.025, 0.975], axis=0)
    np.testing.assert_allclose(pool(answers, BINS)[["log_low", "log_high"]].T, band, atol=0.002)


def test_calibrated_answers_give_a_flat_pit_and_exact_coverage():
    scored = score_answers(np.tile([0.2, 0.5, 0.3], (10, 1)), np.repeat([0, 1, 2], [2, 5, 3]))
    assert pit_histogram(scored)["share"].tolist() == pytest.approx([0.1] * 10)
    assert coverage(scored)["coverage"].tolist() == pytest.approx([0.5, 0.8, 0.9])


def test_outcomes_that_were_ruled_out_land_at_the_ends_of_the_pit():
    scored = score_answers(np.tile([0.0, 1, 0], (4, 1)), np.array([0, 2, 2, 2]))
    assert pit_histogram(scored)["share"].tolist() == [0.25, *[0] * 8, 0.75]
    assert coverage(scored)["coverage"].tolist() == [0, 0, 0]
