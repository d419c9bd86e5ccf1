"""Excel and OpenDocument workbooks."""

import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from beliefkit.errors import InputError, listed, quoted, suggestion
from beliefkit.tables.cells import cell_text, folded
from beliefkit.tables.grid import HEAD_ROWS, Row, find_header, header_hits, table_from_rows
from beliefkit.tables.limits import MAX_WORKBOOK_CELLS, check_bytes, check_shape
from beliefkit.tables.table import Table


def read_workbook(path: Path, expect: Sequence[str], sheet: str | None) -> Table:
    """Read the named sheet, or else the first that has most of the expected columns."""
    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                check_bytes(f"{path.name}, unzipped,", sum(item.file_size for item in archive.infolist()))
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            names = [name for name in book.sheet_names if sheet is None or folded(name) == folded(sheet)]
            if not names:
                raise InputError(
                    f"{path.name} has no sheet {quoted(sheet)}. {suggestion(sheet, book.sheet_names)}"
                )
            return _best_sheet(path.name, [book.get_sheet_by_name(name) for name in names], expect)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(
            f"{path.name} cannot be opened as a workbook ({error}). Save it again as XLSX or CSV, "
            "without a password."
        ) from error


def _best_sheet(name: str, sheets: list[CalamineSheet], expect: Sequence[str]) -> Table:
    found = []
    for sheet in sheets:
        check_shape(name, sheet.total_height, sheet.total_width, MAX_WORKBOOK_CELLS)
        if head := list(islice(_rows(sheet), HEAD_ROWS)):
            found.append((header_hits(head[find_header(head, expect)], expect), sheet))
    if not found:
        return table_from_rows(name, iter([]), expect)
    most, best = max(found, key=lambda pair: pair[0])
    table = table_from_rows(name, _rows(best), expect)
    if rivals := [sheet.name for hits, sheet in found if hits == most and sheet is not best]:
        note = f"{name}: read sheet {quoted(best.name)} and not {listed(rivals)}. Choose with --sheet."
        return replace(table, notes=(*table.notes, note))
    return table


def _rows(sheet: CalamineSheet) -> Iterator[Row]:
    if sheet.start is not None:
        for row in sheet.iter_rows():
            yield [cell_text(cell) for cell in row]
