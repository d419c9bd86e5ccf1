"""The best report for each belief, from a table of what each report earns."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from math import lcm

PayTable = Sequence[tuple[Fraction, Fraction]]
"""For each report 0..scale, what it earns if the event happens and if it does not."""


def expected(table: PayTable, report: int, belief: int) -> Fraction:
    """What a report earns on average, for someone whose belief is `belief` steps of the scale."""
    yes, no = table[report]
    return no + (yes - no) * Fraction(belief, len(table) - 1)


def is_truthful(table: PayTable) -> bool:
    """Whether the truth is the only best report for every belief, in time proportional to the scale.

    Neighbours suffice. If each belief prefers its own report to the next one up and down, higher reports
    gain more from the event, and so a report that loses to its neighbour loses to all beyond it.
    """
    return all(
        expected(table, low, low) > expected(table, high, low)
        and expected(table, high, high) > expected(table, low, high)
        for low, high in pairwise(range(len(table)))
    )


def best_reports(table: PayTable) -> list[list[int]]:
    """For each belief 0..scale, every report that earns the most on average."""
    scale, unit = len(table) - 1, lcm(*(value.denominator for row in table for value in row))
    slopes = [int((yes - no) * unit) for yes, no in table]
    values = [int(no * unit * scale) for _, no in table]
    best = []
    for _ in range(scale + 1):
        most = max(values)
        best.append([report for report, value in enumerate(values) if value == most])
        values = [value + slope for value, slope in zip(values, slopes, strict=True)]
    return best
