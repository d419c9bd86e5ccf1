from collections import Counter
from decimal import Decimal
from fractions import Fraction
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from beliefkit.core.arms import next_arm
from beliefkit.core.mimic import make_target
from beliefkit.core.money import rounded, written
from beliefkit.core.numbers import exact
from beliefkit.core.shares import to_shares
from beliefkit.errors import InputError


@pytest.mark.parametrize(
    ("amount", "currency", "paid"),
    [("0.9752", "USD", "0.98"), ("1.005", "USD", "1.01"), ("2.5", "UGX", "3"), ("0.0005", "JOD", "0.001")],
)
def test_money_is_rounded_half_up_to_the_minor_unit(amount, currency, paid):
    assert str(rounded(Decimal(amount), currency)) == paid


def test_money_is_written_for_the_reader():
    assert written(Fraction(3, 2), "USD") == "$1.50"
    assert written(Fraction(3, 2), "EUR", "fr") == "1,50\xa0€"
    assert written(200, "KES", "xyz") == "KES\xa0200.00"


@pytest.mark.parametrize(("typed", "number"), [("12,5", "25/2"), (0.1, "1/10"), ("٢٥", "25"), ("−5", "-5")])
def test_typed_numbers_are_exact(typed, number):
    assert exact(typed) == Fraction(number)


@pytest.mark.parametrize("typed", ["1,2.3", "1,250", "", "nan", "inf", True, None, "1e99999", "1/2", [1]])
def test_doubtful_numbers_are_refused(typed):
    with pytest.raises(InputError):
        exact(typed)


@given(st.lists(st.fractions(0, 1000), min_size=2, max_size=40).filter(any))
def test_shares_add_up_and_stay_within_one_of_their_weights(weights):
    shares = to_shares(weights)
    assert sum(shares) == 1_000_000
    for share, weight in zip(shares, weights, strict=True):
        assert abs(share - weight * 1_000_000 / sum(weights)) < 1
        assert weight or not share


@given(st.lists(st.integers(1, 4), min_size=1, max_size=5), st.integers())
def test_every_block_of_arms_is_balanced(sizes, seed):
    weights, assigned, random = {str(n): size for n, size in enumerate(sizes)}, Counter(), Random(seed)
    for block in range(1, 4):
        for _ in range(sum(sizes)):
            assigned[next_arm(weights, assigned, random)] += 1
        assert assigned == {arm: block * weight for arm, weight in weights.items()}


@given(st.integers(9, 200), st.integers(0, 10**6))
def test_generated_targets_have_their_shape(bins, seed):
    symmetric, skewed, bimodal, rough = (
        make_target(shape, bins, seed) for shape in ("symmetric", "skewed", "bimodal", "random")
    )
    for target in (symmetric, skewed, bimodal, rough):
        assert (len(target), sum(target)) == (bins, pytest.approx(1))
    assert symmetric == pytest.approx(symmetric[::-1], abs=1.1e-4)
    mean = sum(place * share for place, share in enumerate(skewed))
    second, third = (sum(share * (place - mean) ** k for place, share in enumerate(skewed)) for k in (2, 3))
    assert abs(third) / second**1.5 > 0.3
    assert bimodal[bins // 2] < min(max(bimodal[: bins // 2]), max(bimodal[bins // 2 :]))
