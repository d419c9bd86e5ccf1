"""Distributions as whole-number shares, so that no float decides a payment."""

from collections.abc import Sequence
from fractions import Fraction
from math import lcm

SHARES = 1_000_000
"""What a distribution adds up to, unless it was given in balls."""

TOLERANCE = Fraction(1, 1_000_000)
"""How far, in proportion, a total may miss its mark: 30.4 + 33.8 + 35.8 is 100 in every layer."""


def to_shares(weights: Sequence[Fraction], total: int = SHARES) -> list[int]:
    """Whole numbers in proportion to the weights that add up to `total`.

    Each is rounded down. What is left goes to the largest remainders, the lowest bin first in a tie.
    """
    unit = lcm(*(weight.denominator for weight in weights))
    counts = [weight.numerator * (unit // weight.denominator) for weight in weights]
    whole = sum(counts)
    parts = [divmod(count * total, whole) for count in counts]
    shares = [share for share, _ in parts]
    for index in sorted(range(len(parts)), key=lambda index: -parts[index][1])[: total - sum(shares)]:
        shares[index] += 1
    return shares


def is_close(value: Fraction, mark: int) -> bool:
    """Whether a total meets its mark, within the one tolerance."""
    return abs(value - mark) <= TOLERANCE * max(mark, 1)
