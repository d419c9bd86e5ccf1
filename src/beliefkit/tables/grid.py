"""From rows of text cells to a table: find the header, and leave out what is not data."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from beliefkit.errors import InputError, quoted
from beliefkit.tables.cells import folded, number_or_none
from beliefkit.tables.limits import check_shape
from beliefkit.tables.table import TEXT, Table, distinct_names

HEAD_ROWS = 60  # how far down the header may be
CHUNK_CELLS = 200_000

Row = list[str]


def header_hits(row: Row, expect: Sequence[str]) -> int:
    """How many of the expected names a row holds."""
    return len({folded(cell) for cell in row if len(cell) < 200} & {folded(name) for name in expect})


def find_header(head: list[Row], expect: Sequence[str]) -> int:
    """The header's place: the row with most of the expected names, or else the first full row."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in head]
    usual = sorted(filled)[len(filled) * 9 // 10] or max(filled)
    full = [count > 0.6 * usual for count in filled]
    ranks, in_data = [], False
    for place, row in enumerate(head):
        in_data = in_data or (
            full[place] and any(full[:place]) and any(number_or_none(cell) is not None for cell in row)
        )
        hits = header_hits(row, expect)
        # A long table's cells hold question ids, so one expected name does not make a data row a header.
        ranks.append((0 if in_data and hits < 2 else hits, full[place]))
    return ranks.index(max(ranks))


def table_from_rows(
    name: str, rows: Iterator[Row], expect: Sequence[str], advance: Callable[[], None] = lambda: None
) -> Table:
    """Build a table of text columns, a chunk at a time."""
    head = list(islice(rows, HEAD_ROWS))
    if not any(cell.strip() for row in head for cell in row):
        raise InputError(f"{name} is empty. It needs a row of column names, with the data below it.")
    check_shape(name, 0, max(map(len, head)))
    top = find_header(head, expect)
    header = head[top]
    names, repeated = distinct_names(header)
    extra = [dict(zip(names, row, strict=False)) for row in _qualtrics_rows(head[top:])]
    start = top + 1 + len(extra)
    rows = chain(head[start:], rows)
    parts, numbers, short = [], [], []
    while chunk := list(islice(rows, max(1, CHUNK_CELLS // len(header)))):
        check_shape(name, start + len(chunk), len(header))
        short += _square(name, chunk, len(header), start)
        part, filled = _columns(chunk, names)
        parts.append(part)
        numbers.append(start + 1 + np.flatnonzero(filled))
        start += len(chunk)
        advance()
    if parts:
        frame = pa.concat_tables(parts).to_pandas(types_mapper=lambda _: TEXT)
        frame.index = np.concatenate(numbers)
    else:
        frame = pd.DataFrame({column: pd.Series(dtype=TEXT) for column in names})
    unnamed = [column for column, cell in zip(names, header, strict=True) if not cell.strip()]
    frame = frame.drop(columns=[column for column in unnamed if (frame[column] == "").all()])
    notes = (
        f"{name} has {len(short):,} row(s) with fewer cells than the header, first row {short[0]}. "
        "Their last columns were read as blank: check that the file was not cut off."
        for _ in short[:1]
    )
    labels, import_ids = [*extra, {}, {}][:2]
    return Table(name, frame, labels, import_ids=import_ids, repeated=repeated, notes=tuple(notes))


def _qualtrics_rows(rows: list[Row]) -> list[Row]:
    """The further header rows of a Qualtrics export: question texts, then import ids."""
    if len(rows) > 2 and any(cell.lstrip("{ \"'").startswith("ImportId") for cell in rows[2][:3]):
        return rows[1:3]
    return rows[1:2] if [row[:1] for row in rows[:2]] == [["V1"], ["ResponseID"]] else []


def _square(name: str, chunk: list[Row], width: int, start: int) -> list[int]:
    """Bring each row to the header's width. Gives the numbers of the rows with data that were short."""
    short = []
    for place in [place for place, row in enumerate(chunk) if len(row) != width]:
        row = chunk[place]
        if spare := [cell for cell in row[width:] if cell.strip()]:
            raise InputError(
                f"{name}, row {start + place + 1}: there are {len(row)} cells under {width} column names, "
                f"and {quoted(spare[0])} is left over. Put quotes around any cell that holds the "
                "separator, such as a number with a decimal comma."
            )
        if len(row) == 1 and row[0].startswith("```"):  # the end of a table copied from Markdown
            row = []
        if len(row) < width and any(cell.strip() for cell in row):
            short.append(start + place + 1)
        chunk[place] = row[:width] + [""] * (width - len(row))
    return short


def _columns(chunk: list[Row], names: list[str]) -> tuple[pa.Table, np.ndarray]:
    """The chunk's rows that are not empty, as columns of clean text, and which rows those are."""
    flat = pc.utf8_trim_whitespace(pa.array(chunk, pa.list_(pa.large_string())).flatten())
    if not pc.all(pc.string_is_ascii(flat)).as_py():
        flat = pa.array(flat.to_pandas().str.normalize("NFC"), pa.large_string())
    if pc.any(pc.starts_with(flat, "'")).as_py():
        # The apostrophe that keeps a spreadsheet from running a text, as `write_table` adds it.
        flat = pc.replace_substring_regex(flat, r"^'([=+\-@])", r"\1")
    filled = pc.binary_length(flat).to_numpy().reshape(len(chunk), len(names)).any(axis=1)
    firsts = np.flatnonzero(filled) * len(names)
    return pa.table([flat.take(firsts + place) for place in range(len(names))], names=names), filled
