"""The best report for each belief, from a table of what each report earns."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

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
    """For each belief 0..scale, every report that earns the most on average.

    A higher belief never prefers a report that gains less from the event. So once the reports are sorted by
    that gain, the best one for a middle belief divides the search in two.
    """
    alike: dict[tuple[Fraction, Fraction], list[int]] = {}
    for report, row in enumerate(table):
        alike.setdefault(row, []).append(report)
    best: list[list[int]] = [[] for _ in table]

    def search(beliefs: range, groups: list[list[int]]) -> None:
        if not beliefs:
            return
        middle = len(beliefs) // 2
        values = [expected(table, group[0], beliefs[middle]) for group in groups]
        most = max(values)
        places = [place for place, value in enumerate(values) if value == most]
        best[beliefs[middle]] = sorted(report for place in places for report in groups[place])
        search(beliefs[:middle], groups[: places[0] + 1])
        search(beliefs[middle + 1 :], groups[places[-1] :])

    search(range(len(table)), [alike[row] for row in sorted(alike, key=lambda row: row[0] - row[1])])
    return best
