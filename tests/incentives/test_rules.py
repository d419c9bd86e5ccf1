"""Every built-in lottery rule is uniquely truthful, by sums that do not go through the audit."""

import math
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from beliefkit.core.audit.best import best_reports, is_truthful
from beliefkit.core.audit.distributions import allocations, audit_distribution_rule
from beliefkit.core.outcomes import Outcome
from beliefkit.core.rules import DISTRIBUTION_RULES, EVENT_RULES
from beliefkit.study.questions import Rate


@st.composite
def belief_and_lie(draw):
    scale = draw(st.integers(2, 1000))
    return scale, *draw(st.lists(st.integers(0, scale), min_size=2, max_size=2, unique=True))


@st.composite
def two_allocations(draw, tokens):
    bins, total = draw(st.integers(2, 12)), draw(tokens)
    cuts = st.lists(st.integers(0, total), min_size=bins - 1, max_size=bins - 1).map(sorted)
    pair = draw(st.lists(cuts, min_size=2, max_size=2, unique_by=tuple))
    return [[high - low for low, high in zip([0, *each], [*each, total], strict=True)] for each in pair]


@pytest.mark.parametrize(
    ("rule", "steepness"), [("binarized", 1), ("quadratic-cash", 1), ("matching", Fraction(1, 2))]
)
@given(belief_and_lie())
def test_a_lie_about_an_event_costs_its_squared_size(rule, steepness, case):
    scale, belief, lie = case
    p, r = Fraction(belief, scale), Fraction(lie, scale)

    def earned(report):
        return p * EVENT_RULES[rule].chance(report, True) + (1 - p) * EVENT_RULES[rule].chance(report, False)

    assert earned(p) - earned(r) == steepness * (p - r) ** 2 > 0
    assert all(0 <= EVENT_RULES[rule].chance(r, happened) <= 1 for happened in (True, False))


def test_matching_is_the_price_list_with_rows_at_the_midpoints():
    rows = [Fraction(2 * row - 1, 20) for row in range(1, 11)]
    for step, happened in product(range(11), (True, False)):
        report = Fraction(step, 10)
        by_list = sum(happened if row <= report else row for row in rows) / Fraction(10)
        assert EVENT_RULES["matching"].chance(report, happened) == by_list


def lost_by_lying(rule, belief, lie):
    chance = DISTRIBUTION_RULES[rule].chance
    assert all(0 <= chance(lie, index) <= 1 for index in range(len(lie)))
    return sum(n * (chance(belief, index) - chance(lie, index)) for index, n in enumerate(belief)) / sum(
        belief
    )


@pytest.mark.parametrize("rule", DISTRIBUTION_RULES)
@given(two_allocations(st.integers(1, 1000)))
def test_any_lie_about_a_distribution_of_balls_loses(rule, pair):
    assert lost_by_lying(rule, *pair) > 0


@given(two_allocations(st.just(1_000_000)))
def test_in_millionths_only_the_spherical_rule_can_be_off_and_by_under_one_face(pair):
    assert lost_by_lying("quadratic", *pair) > 0
    assert lost_by_lying("ranked", *pair) > 0
    assert lost_by_lying("spherical", *pair) > -Fraction(1, 10**12)


@pytest.mark.parametrize("rule", DISTRIBUTION_RULES)
def test_ten_tokens_in_four_bins_are_always_best_placed_truthfully(rule):
    found = audit_distribution_rule(DISTRIBUTION_RULES[rule].chance, bins=4, tokens=10)
    assert (found.beliefs, found.failures) == (286, ())


def _unhalved(shares, outcome):
    return max(0, 2 * DISTRIBUTION_RULES["quadratic"].chance(shares, outcome) - 1)


def _floored_log(shares, outcome):
    return 1 - math.log(max(shares[outcome] / 10, 0.05)) / math.log(0.05)


@pytest.mark.parametrize(
    ("chance", "failing"),
    [(_unhalved, 282), (lambda shares, outcome: Fraction(shares[outcome], 10), 282), (_floored_log, 170)],
)
def test_the_known_traps_for_distributions_are_caught(chance, failing):
    assert len(audit_distribution_rule(chance).failures) == failing


def test_the_grid_holds_every_allocation_once():
    assert sorted(allocations(3, 4)) == [each for each in product(range(5), repeat=3) if sum(each) == 4]


@pytest.mark.parametrize("against", ["rate", "member"])
@given(st.lists(st.integers(0, 9), min_size=8, max_size=8).filter(any))
def test_the_best_report_of_a_rate_is_the_step_nearest_its_expected_value(against, weights):
    question = Rate(id="q", type="rate", text="?", against=against)
    mean = Fraction(sum(count * weight for count, weight in enumerate(weights)), 7 * sum(weights))
    earned = [
        sum(weight * question.chance(report, Outcome(count, "", 7)) for count, weight in enumerate(weights))
        for report in range(11)
    ]
    assert abs(earned.index(max(earned)) - 10 * mean) <= Fraction(1, 2)


@given(
    st.lists(
        st.tuples(st.fractions(0, 1, max_denominator=4), st.fractions(0, 1, max_denominator=4)),
        min_size=2,
        max_size=9,
    )
)
def test_the_quick_searches_agree_with_trying_every_report(table):
    scale = len(table) - 1
    earned = [[belief * yes + (scale - belief) * no for yes, no in table] for belief in range(scale + 1)]
    best = [[report for report, value in enumerate(row) if value == max(row)] for row in earned]
    assert best_reports(table) == best
    assert is_truthful(table) == (best == [[belief] for belief in range(scale + 1)])
