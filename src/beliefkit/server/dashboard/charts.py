"""Column charts as numbers for `templates/chart.html`. Positions are percentages, so a chart fits any width."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from beliefkit.core.outcomes import Outcome
from beliefkit.reports.ticks import Tick, edge_ticks, thinned
from beliefkit.server.dashboard.beliefs import Pool
from beliefkit.study.questions import Binary, Mimic, Probability

# How many characters fit along a chart of each width. The stylesheet shows one set of labels.
_ROOM = {"narrow": 26, "medium": 36, "broad": 52}
_MOST_PERIODS = 36
_PERIODS = {
    **{"minute": 60, "5 minutes": 300, "15 minutes": 900, "hour": 3600, "6 hours": 21_600},
    **{"day": 86_400, "week": 604_800, "30 days": 2_592_000, "year": 31_536_000},
}


@dataclass(frozen=True)
class Chart:
    """Bars of equal width."""

    labels: Sequence[str]
    values: Sequence[float]
    top: float
    ticks: Sequence[Tick]
    """Every label that the axis could have. Without any, the bars are named categories."""
    is_share: bool = True
    marked: int | None = None
    """The bar that the outcome fell in."""
    line: float | None = None
    """The place of a rate's outcome."""
    target: Sequence[float] = ()

    @property
    def axes(self) -> dict[str, list[Tick]]:
        """The labels that fit, for each width of chart."""
        return {width: thinned(self.ticks, room) for width, room in _ROOM.items()}

    def shown(self, value: float) -> str:
        return f"{round(100 * value, 1):g}%" if self.is_share else f"{value:,.0f}"


def round_top(highest: float) -> float:
    """A round number at or above the highest bar, whose half is round too."""
    power = 10.0 ** math.floor(math.log10(highest or 1))
    return next(step * power for step in (1, 2, 3, 4, 6, 8, 10) if step * power >= highest * (1 - 1e-9))


def belief_charts(pools: dict[str, Pool], outcome: Outcome | None) -> dict[str, Chart]:
    """One question's chart in each arm, all on one scale."""
    question = next(iter(pools.values())).question
    target = _target(question) if isinstance(question, Mimic) else []
    top = round_top(max(*target, *(share for pool in pools.values() for share in pool.shares)))
    known = outcome if outcome and not outcome.is_void and not target else None
    return {arm: _belief_chart(pool, top, known, target) for arm, pool in pools.items()}


def _belief_chart(pool: Pool, top: float, outcome: Outcome | None, target: list[float]) -> Chart:
    question, shares = pool.question, pool.shares
    if isinstance(question, Probability):
        steps = len(shares) - 1

        def place(probability: float) -> float:
            return 100 * (probability * steps + 0.5) / len(shares)

        labels = [f"{step / steps:.0%}" for step in range(steps + 1)]
        rate = question.outcome_number(outcome) if outcome and not isinstance(question, Binary) else None
        ticks = [(place(each) / 100, f"{each:.0%}") for each in (0, 0.5, 1)]
        return Chart(labels, shares, top, ticks, line=None if rate is None else place(rate))
    ticks = edge_ticks(question.bins.edges or ())
    marked = outcome.value if outcome else None
    return Chart(question.bins.labels, shares, top, ticks, marked=marked, target=target)


def target_chart(question: Mimic) -> Chart:
    """What a respondent was asked to copy."""
    target = _target(question)
    return Chart(question.bins.labels, target, round_top(max(target)), ticks=())


def _target(question: Mimic) -> list[float]:
    total = sum(question.target_heights)
    return [height / total for height in question.target_heights]


def arrivals_chart(times: Sequence[float]) -> tuple[Chart, str]:
    """How many started in each period, and the name of the period."""
    first, last = min(times), max(times)
    fitting = (name for name, seconds in _PERIODS.items() if last - first < seconds * (_MOST_PERIODS - 1))
    name = next(fitting, "year")
    period = _PERIODS[name]
    counts = Counter(int(time // period) for time in times)
    periods = range(max(max(counts) - _MOST_PERIODS + 1, min(min(counts), max(counts) - 11)), max(counts) + 1)
    pattern = "%H:%M" if period <= 3600 else "%d %b %Hh" if period < 86_400 else "%d %b %y"
    labels = [datetime.fromtimestamp(each * period, UTC).strftime(pattern) for each in periods]
    values = [counts[each] for each in periods]
    ticks = [((index + 0.5) / len(labels), label) for index, label in enumerate(labels)]
    top = 2 * math.ceil(round_top(max(values)) / 2)
    return Chart(labels, values, top, ticks, is_share=False), name
