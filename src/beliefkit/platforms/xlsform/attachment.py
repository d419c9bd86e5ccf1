"""The CSV file in which a form looks up its respondent with `pulldata()`."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from beliefkit.platforms.xlsform.dialects import JOINER
from beliefkit.platforms.xlsform.expressions import ref
from beliefkit.tables.cells import number_or_none

KEY = "respondent_key"
"""The column of ids. ODK Collect and SurveyCTO index a name that ends so."""


@dataclass
class Attachment:
    """One row per respondent. `name` is the file's, without ".csv"."""

    name: str
    rows: list[dict[str, str]] = field(default_factory=list)
    covariates: Sequence[str] = ()
    """The researcher's own columns, which the form copies into its data."""

    @cached_property
    def columns(self) -> list[str]:
        return list(dict.fromkeys([KEY, *(column for row in self.rows for column in row)]))

    def pull(self, column: str, id: str = ref("respondent")) -> str:
        """An expression for one cell of the respondent's row."""
        return f"pulldata('{self.name}', '{column}', '{KEY}', {id})"

    def save(self, folder: Path) -> None:
        with (folder / f"{self.name}.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, self.columns)
            writer.writeheader()
            writer.writerows({column: _as_text(cell) for column, cell in row.items()} for row in self.rows)


def is_usable_id(id: str) -> bool:
    """Whether every engine can look the id up. Enketo pastes it between quotes, and it must stay as typed."""
    return not {"'", '"'} & set(id) and _as_text(id) == id


def _as_text(cell: str) -> str:
    """A form would show the usual apostrophe, so an invisible mark keeps spreadsheets from running the cell."""
    runs = cell.startswith(("=", "+", "-", "@")) and number_or_none(cell) is None
    return JOINER * runs + " ".join(cell.splitlines())
