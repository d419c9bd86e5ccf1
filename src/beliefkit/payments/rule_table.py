"""Read a payment table: one row per report, with what it earns if the event happens and if it does not."""

import re
from fractions import Fraction
from os import PathLike

from beliefkit.core.audit.best import PayTable
from beliefkit.core.numbers import exact, plain
from beliefkit.errors import InputError
from beliefkit.tables import Table, read_table

COLUMNS = ("report", "event", "no_event")
MOST_STEPS = 1000
_HINT = "A payment table has the columns report, event and no_event."
_RATIO = re.compile(r"(\d{1,15})\s*/\s*([1-9]\d{0,14})")


def read_rule_table(path: str | PathLike[str], unit: Fraction = Fraction(1)) -> PayTable:
    """The table, in order of report. `unit` is the number that stands for a certain win, such as 100.

    Cells may read 0.91, 91% or 91/100. Reports run in even steps from 0 to the scale, to 1 or to 100.
    """
    table = read_table(path, expect=COLUMNS)
    report, event, no_event = (table.column(name, hint=_HINT) for name in COLUMNS)
    if not 2 <= len(table) <= MOST_STEPS + 1:
        raise InputError(
            f"{table.name} has {len(table):,} row(s). Give 2 to {MOST_STEPS + 1:,}, one per report."
        )
    steps = _steps(table, report)
    rows = zip(_shares(table, event, unit), _shares(table, no_event, unit), strict=True)
    return [row for _, row in sorted(zip(steps, rows, strict=True))]


def _numbers(table: Table, column: str, unit: Fraction) -> list[Fraction]:
    """A column over `unit`. A percentage or a ratio is a share already."""
    texts = table.texts(column)
    ratios = [_RATIO.fullmatch(text) for text in texts]
    decimals = table.keep([ratio is None for ratio in ratios])
    read = decimals.numbers(column, percent_of=float(unit))
    if read.isna().any():
        raise InputError(f"{decimals.locate(column, read.isna())} is no number. Fill in every cell.")
    rest = (exact(number) / unit for number in read)
    return [Fraction(int(ratio[1]), int(ratio[2])) if ratio else next(rest) for ratio in ratios]


def _shares(table: Table, column: str, unit: Fraction) -> list[Fraction]:
    shares = _numbers(table, column, unit)
    if any(outside := [not 0 <= share <= 1 for share in shares]):
        raise InputError(
            f"{table.locate(column, outside)} is outside 0 to {plain(unit)}. Correct it or, if the table is "
            "out of 100 or in money, give its top value with --unit."
        )
    return shares


def _steps(table: Table, column: str) -> list[int]:
    reports, scale = _numbers(table, column, Fraction(1)), len(table) - 1
    if any(twice := [reports.count(report) > 1 for report in reports]):
        raise InputError(f"{table.locate(column, twice)} is given more than once. Keep one row per report.")
    top = max(reports)
    # Thirds are typed as 0.33, so a report need only be near its step.
    steps = [round(report * scale / top) for report in reports] if top in (scale, 1, 100) else []
    near = (
        abs(report * scale / top - step) <= Fraction(1, 20)
        for report, step in zip(reports, steps, strict=False)
    )
    if sorted(steps) != list(range(scale + 1)) or not all(near):
        raise InputError(
            f'{table.name}, column "{column}": its {len(table)} reports run from {plain(min(reports))} to '
            f"{plain(top)}. Give every report, in even steps from 0: such as 0, 1, … 10, or 0%, 5%, … 100%."
        )
    return steps
