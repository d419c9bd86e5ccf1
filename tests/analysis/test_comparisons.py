import math

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats
from statsmodels.stats.multitest import multipletests

from beliefkit.analysis import comparisons

RANDOM = np.random.default_rng(3)
FIRST, SECOND = RANDOM.normal(1, 1, 30), RANDOM.normal(0, 3, 12)


def test_welch_agrees_with_scipy_and_leaves_out_missing_values():
    ours, theirs = (
        comparisons.welch([*FIRST, math.nan], SECOND),
        stats.ttest_ind(FIRST, SECOND, equal_var=False),
    )
    assert (ours.t, ours.df, ours.p) == pytest.approx((theirs.statistic, theirs.df, theirs.pvalue))
    assert (ours.low, ours.high) == pytest.approx(tuple(theirs.confidence_interval()))


def test_cohens_d_divides_by_the_pooled_sd():
    # Variances 2.5 and 14 on 4 and 5 degrees of freedom pool to 80/9.
    assert comparisons.welch([1, 2, 3, 4, 5], [0, 2, 4, 6, 8, 10]).d == pytest.approx(-2 / math.sqrt(80 / 9))


def test_one_sample_agrees_with_scipy():
    ours, theirs = comparisons.one_sample(FIRST, 0.5), stats.ttest_1samp(FIRST, 0.5)
    assert (ours.t, ours.df, ours.p) == pytest.approx((theirs.statistic, 29, theirs.pvalue))


def test_clustered_intervals_agree_with_statsmodels():
    clusters = RANDOM.integers(0, 7, 30)
    fit = sm.OLS(FIRST, np.ones(30)).fit(cov_type="cluster", cov_kwds={"groups": clusters}, use_t=True)
    ours = comparisons.estimate(FIRST, clusters)
    assert (ours.low, ours.high) == pytest.approx(tuple(fit.conf_int()[0]))
    assert math.isnan(comparisons.estimate(FIRST, ["one person"] * 30).low)


def test_holm_steps_down_and_does_not_count_missing_tests():
    adjusted = comparisons.holm([0.04, math.nan, 0.01, 0.03, 0.7, 0.6])
    assert adjusted == pytest.approx([0.12, math.nan, 0.05, 0.12, 1, 1], nan_ok=True)


def test_a_small_or_constant_group_gets_a_reason_and_no_test():
    small, constant = comparisons.welch(FIRST, [1, 2, 3, 4]), comparisons.welch([0.1 + 0.2, 0.3] * 3, [1] * 6)
    assert "fewer than 5" in small.note and "do not vary" in constant.note
    assert math.isnan(small.p) and math.isnan(constant.p)
    assert "fewer than 5" in comparisons.anova([*FIRST, 1], ["a"] * 30 + ["b"]).note
    assert "expected counts" in comparisons.chi_squared([0] * 11 + [1], ["a", "b"] * 6).note


def test_pairs_follow_the_order_of_the_categories_and_are_adjusted_together():
    groups = pd.Series(
        pd.Categorical(["a"] * 15 + ["b"] * 15 + ["c"] * 12, ["c", "a", "b"]), index=range(9, 51)
    )
    table = comparisons.compare_groups([*FIRST, *SECOND], groups)
    assert list(zip(table["first"], table["second"], strict=True)) == [("c", "a"), ("c", "b"), ("a", "b")]
    assert table["t"][0] == pytest.approx(stats.ttest_ind(SECOND, FIRST[:15], equal_var=False).statistic)
    assert table["p_holm"].tolist() == pytest.approx(multipletests(table["p"], method="holm")[1])


@pytest.mark.parametrize(
    ("names", "pairs"),
    [
        (["a", "b", "c"], [("b", "a"), ("c", "a"), ("c", "b")]),
        (["a", "Control", "c"], [("a", "Control"), ("c", "a"), ("c", "Control")]),
    ],
)
def test_effects_are_measured_against_the_control_or_else_the_first_group(names, pairs):
    samples = dict(zip(names, [FIRST[:14], FIRST[14:], SECOND], strict=True))
    groups = [name for name, sample in samples.items() for _ in sample]
    table = comparisons.as_effects(comparisons.compare_groups([*FIRST, *SECOND], groups))
    assert list(zip(table["first"], table["second"], strict=True)) == pairs
    for row in table.itertuples():
        first, second = samples[row.first], samples[row.second]
        test = stats.ttest_ind(first, second, equal_var=False)
        assert (row.n_first, row.n_second) == (len(first), len(second))
        assert (row.t, row.low, row.high) == pytest.approx((test.statistic, *test.confidence_interval()))
        assert row.difference == pytest.approx((row.low + row.high) / 2) and row.d * row.t > 0


def test_omnibus_tests_match_values_worked_out_on_paper():
    anova = comparisons.anova([1, 2, 3, 4, 5, 3, 4, 5, 6, 7], ["a"] * 5 + ["b"] * 5)
    assert (anova.statistic, anova.df, anova.df_within) == pytest.approx((4, 1, 8))
    chi = comparisons.chi_squared([1] * 15 + [0] * 5 + [1] * 5 + [0] * 15, ["a"] * 20 + ["b"] * 20)
    assert (chi.statistic, chi.df) == pytest.approx((10, 1))
