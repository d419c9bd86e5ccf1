"""The task of copying a target distribution: its accuracy, and targets to copy."""

import math
from collections.abc import Sequence
from fractions import Fraction
from random import Random
from typing import Literal

from beliefkit.core.shares import SHARES, to_shares

Shape = Literal["symmetric", "skewed", "bimodal", "random"]


def accuracy(elicited: Sequence[int], target: Sequence[int]) -> Fraction:
    """1 − Σ|elicited − target|, floored at 0. Both are in millionths."""
    distance = sum(abs(given - wanted) for given, wanted in zip(elicited, target, strict=True))
    return Fraction(max(0, SHARES - distance), SHARES)


def handles_start(bins: int) -> list[float]:
    """Where the `handles` input starts: a normal curve with mean ½ and SD 1, at points spread over 0 to 1."""
    heights = [math.exp(-((index / (bins - 1) - 0.5) ** 2) / 2) for index in range(bins)]
    return [height / sum(heights) for height in heights]


def make_target(shape: Shape, bins: int, seed: int) -> list[float]:
    """A target of the given shape, to four places. A seed gives the same target in every release."""
    # Only `random()` is promised to stay the same across Python versions.
    uniform = Random(seed).random
    points = [(index + 0.5) / bins for index in range(bins)]
    spread, shift, flip = 0.13 + 0.07 * uniform(), 0.1 * uniform(), uniform() < 0.5

    def bump(x: float, centre: float, width: float) -> float:
        return math.exp(-(((x - centre) / width) ** 2) / 2)

    if shape == "symmetric":
        heights = [bump(x, 0.5, spread) for x in points]
    elif shape == "skewed":
        peak = 0.18 + shift
        heights = [bump(x, peak, spread * (0.55 if x < peak else 1.7)) for x in points]
    else:
        heights = [bump(x, 0.2 + shift, spread / 2) + 0.7 * bump(x, 0.8 - shift, spread / 2) for x in points]
    if shape == "random":
        heights = [height + 0.7 * uniform() for height in heights]
    shares = to_shares([Fraction(f"{height:.9f}") for height in heights], 10_000)
    return [share / 10_000 for share in (shares[::-1] if flip else shares)]
