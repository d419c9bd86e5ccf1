"""Rules that pay for a distribution. A report is whole-number shares; an outcome is a bin, from 0."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from math import isqrt

from beliefkit.core.draws import DIGITAL_FACES


@dataclass(frozen=True)
class DistributionRule:
    """The chance of the prize that a reported distribution earns."""

    name: str
    chance: Callable[[Sequence[int], int], Fraction]
    ordered: bool = False
    """Whether the rule reads the bins in order. Such a rule can be played by first drawing an inner edge."""
    digital_only: bool = False


def _quadratic(shares: Sequence[int], outcome: int) -> Fraction:
    """½ + p_k − ½Σp²: one minus half the quadratic loss, whose worst value is 2."""
    total = sum(shares)
    squares = sum(share * share for share in shares)
    return Fraction(total * total + 2 * total * shares[outcome] - squares, 2 * total * total)


def _ranked(shares: Sequence[int], outcome: int) -> Fraction:
    """One minus the ranked loss over its worst value, K − 1."""
    total = sum(shares)
    loss = sum(
        (below - (total if outcome <= edge else 0)) ** 2 for edge, below in enumerate(accumulate(shares[:-1]))
    )
    return 1 - Fraction(loss, total * total * (len(shares) - 1))


def _spherical(shares: Sequence[int], outcome: int) -> Fraction:
    """p_k / √Σp², which is irrational, rounded down to the twelve places of a digital draw."""
    squares = sum(share * share for share in shares)
    return Fraction(isqrt((shares[outcome] * DIGITAL_FACES) ** 2 // squares), DIGITAL_FACES)


DISTRIBUTION_RULES = {
    rule.name: rule
    for rule in (
        DistributionRule("quadratic", _quadratic),
        DistributionRule("ranked", _ranked, ordered=True),
        DistributionRule("spherical", _spherical, digital_only=True),
    )
}
