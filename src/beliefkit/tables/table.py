"""A user's table, and the ways to ask it for a column."""

import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, partial
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from beliefkit.errors import InputError, listed, quoted, suggestion
from beliefkit.tables import cells

TEXT = pd.StringDtype("pyarrow", na_value=np.nan)
SHOWN_ROWS = 5
REMEMBERED_COLUMNS = 8  # A regression asks for each of its variables several times.

Parsed = tuple[pd.Series, pd.Series]


@dataclass(frozen=True, eq=False)
class Table:
    """A table as `read_table` found it. The frame's index is each row's number in the user's file."""

    name: str
    frame: pd.DataFrame
    labels: Mapping[str, str] = field(default_factory=dict)
    """Each column's description: Stata's and SPSS's variable labels, or Qualtrics' question texts."""
    value_labels: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """For Stata and SPSS: column -> code as text -> label."""
    import_ids: Mapping[str, str] = field(default_factory=dict)
    """For Qualtrics: column -> the cell of the third header row."""
    decimal: str | None = None
    """The file's decimal mark, where its cells show one."""
    repeated: frozenset[str] = frozenset()
    """Names that head several columns. The later ones are called "name (2)" and so on."""
    notes: tuple[str, ...] = ()
    """What the user should be told about how the file was read."""

    def __len__(self) -> int:
        return len(self.frame)

    @property
    def columns(self) -> list[str]:
        """The columns' names, as the file spells them."""
        return list(self.frame.columns)

    @cached_property
    def _spellings(self) -> dict[str, list[str]]:
        spellings: dict[str, list[str]] = {}
        for column in self.columns:
            spellings.setdefault(cells.folded(column), []).append(column)
        return spellings

    def find(self, name: str) -> str | None:
        """The column of this name, in any letter case and with spaces for underscores, or None."""
        found = [name] if name in self.frame.columns else self._spellings.get(cells.folded(name), [])
        # "x_1_1" and "x_11" are different columns, though "x 1 1" is the first of them.
        found = [column for column in found if _digit_runs(column) == _digit_runs(name)]
        if len(found) > 1 or (found and found[0] in self.repeated):
            raise InputError(
                f"{self.name} has more than one column named {quoted(name)}. Rename or remove the others."
            )
        return found[0] if found else None

    def column(self, name: str, *, hint: str = "") -> str:
        """As `find`, but a missing column is an error, which ends with `hint`."""
        found = self.find(name)
        if found is None:
            raise InputError(
                f"{self.name} has no column {quoted(name)}. {suggestion(name, self.columns)} {hint}".strip()
            )
        return found

    def texts(self, column: str) -> pd.Series:
        """A column as stripped text, "" where blank. Ids such as 007 stay whole; codes stay codes."""
        return _texts(self.frame[self.column(column)])

    def labelled(self, column: str) -> pd.Series:
        """As `texts`, with Stata's and SPSS's value labels in place of the codes. Use it for groups."""
        texts = self.texts(column)
        labels = self.value_labels.get(self.column(column))
        return texts.map(labels).fillna(texts).astype(TEXT) if labels else texts

    def numbers(self, column: str, *, percent_of: float | None = None, hint: str = "") -> pd.Series:
        """A column as floats, NaN where blank or NA. A cell that is no number is an error naming its row.

        With `percent_of`, "70%" is read as 70% of that number. `hint` ends the error message.
        """
        numbers, faults = self.parse(column, percent_of=percent_of)
        if len(faults):
            first = faults.iloc[0]
            rows = self.frame.index.isin(faults.index[faults == first])
            raise InputError(f"{self.locate(column, rows)} {first}. {hint}".strip())
        return numbers

    def parse(self, column: str, *, percent_of: float | None = None) -> Parsed:
        """The numbers of a column, and for each row that holds something else, what is wrong with it."""
        numbers, faults = self._parser(self.column(column), percent_of)
        return numbers.copy(), faults

    @cached_property
    def _parser(self) -> Callable[[str, float | None], Parsed]:
        return lru_cache(REMEMBERED_COLUMNS)(partial(_parse, self.frame, self.decimal))

    def locate(self, column: str, rows: ArrayLike) -> str:
        """The start of a message on some cells, given as a mask: the file, column, rows and first value."""
        found = self.keep(rows).texts(column)
        others = found[found != found.iloc[0]].unique()
        also = f" (like {listed(others, 4)})" if len(others) else ""
        place = f"{'rows' if len(found) > 1 else 'row'} {_first_rows(found.index)}"
        return f"{self.name}, column {quoted(self.column(column))}, {place}: {quoted(found.iloc[0])}{also}"

    def keep(self, rows: ArrayLike) -> Self:
        """The table with only the rows where the mask is true. They keep their numbers."""
        return replace(self, frame=self.frame[np.asarray(rows, dtype=bool)])


def as_table(data: Table | pd.DataFrame, name: str = "The data") -> Table:
    """A data frame as a `Table`. Messages name its rows by their index, or by position if that repeats."""
    if isinstance(data, Table):
        return data
    if not isinstance(data, pd.DataFrame):
        raise InputError(f"Give a pandas data frame, not a {type(data).__name__}. read_table reads files.")
    names, repeated = distinct_names([str(column) for column in data.columns])
    frame = data.set_axis(names, axis="columns")
    return Table(name, frame if frame.index.is_unique else frame.reset_index(drop=True), repeated=repeated)


def distinct_names(header: list[str]) -> tuple[list[str], frozenset[str]]:
    """A name of its own for each column, and the names that were repeated."""
    seen: dict[str, int] = {}
    names = []
    for place, cell in enumerate(header, 1):
        name = first = unicodedata.normalize("NFC", cell.strip()) or f"column {place}"
        while name in seen:
            seen[first] += 1
            name = f"{first} ({seen[first]})"
        seen[name] = 1
        names.append(name)
    return names, frozenset(name for name, count in seen.items() if count > 1)


def _digit_runs(name: str) -> int:
    return len("".join(sign if sign.isdigit() else " " for sign in name).split())


def _first_rows(rows: pd.Index) -> str:
    rest = f" and {len(rows) - SHOWN_ROWS:,} more" if len(rows) > SHOWN_ROWS else ""
    return ", ".join(str(row) for row in rows[:SHOWN_ROWS]) + rest


def _texts(values: pd.Series) -> pd.Series:
    if isinstance(values.dtype, pd.StringDtype):
        return values.astype(TEXT).fillna("").str.strip()
    if values.dtype == object:
        return values.map(cells.cell_text, na_action="ignore").astype(TEXT).fillna("").str.strip()
    codes, distinct = pd.factorize(values)
    if values.dtype == np.float32:
        distinct = distinct.to_numpy(np.float32)  # so that 0.1 is not written 0.10000000149
    written = pd.array([*(cells.cell_text(value).strip() for value in distinct), ""], dtype=TEXT)
    return pd.Series(written.take(codes), index=values.index, name=values.name)


def _parse(frame: pd.DataFrame, decimal: str | None, column: str, percent_of: float | None) -> Parsed:
    values = frame[column]
    if pd.api.types.is_numeric_dtype(values):
        numbers = (_texts(values).replace("", None) if values.dtype == np.float32 else values).astype(float)
        endless = np.isinf(numbers)
        return numbers.mask(endless), pd.Series("is not a number", index=numbers.index[endless])
    codes, distinct = pd.factorize(_texts(values))
    read, faults = _read_numbers(pd.Series(distinct), decimal, percent_of)
    bad = np.isin(codes, list(faults))
    return (
        pd.Series(read[codes], index=values.index, name=values.name),
        pd.Series(codes[bad], index=values.index[bad]).map(faults),
    )


def _read_numbers(
    texts: pd.Series, decimal: str | None, percent_of: float | None
) -> tuple[np.ndarray, dict[int, str]]:
    """Read distinct texts: the plain numbers all at once, and the others one by one."""
    plain = texts.str.fullmatch(cells.PLAIN).to_numpy(bool)
    if decimal == ",":
        plain = plain & ~texts.str.fullmatch(cells.POINT_OR_GROUP).to_numpy(bool)
    numbers = np.full(len(texts), np.nan)
    numbers[plain] = texts[plain].astype("float64[pyarrow]").to_numpy(float)
    odd = texts[~plain | np.isinf(numbers)]
    numbers[odd.index] = np.nan
    # Respondents type decimal commas into files whose other columns use points.
    typed_commas = decimal != "," and "," in cells.decimal_marks(odd.head(1000))
    faults = {}
    for place, text in zip(odd.index, odd.tolist(), strict=True):
        if text.casefold() in cells.BLANKS:
            continue
        bare = text.strip("%٪％ \u00a0\u202f")
        try:
            number = cells.parse_number(bare, "," if typed_commas and "," in bare else decimal)
            if bare == text:
                numbers[place] = number
            elif percent_of is None:
                faults[place] = "is a percentage, where a plain number is needed"
            else:
                numbers[place] = round(number * percent_of / 100, 12)
        except InputError as error:
            faults[place] = str(error)
    return numbers, faults
