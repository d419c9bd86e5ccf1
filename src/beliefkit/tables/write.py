"""Write a table as CSV, XLSX, Stata or Parquet."""

import secrets
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from itertools import chain
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from beliefkit.errors import InputError, quoted
from beliefkit.tables.cells import PLAIN, cell_text
from beliefkit.tables.stata import ValueLabels, write_stata

FORMATS = ("csv", "tsv", "xlsx", "dta", "parquet")
SHEET_ROWS = 1_048_575  # Excel's limit, less the header
SHEET_COLUMNS = 16_384
CELL_CHARACTERS = 32_767
EXCEL_DIGITS = 15


def write_table(
    frame: pd.DataFrame | Iterable[pd.DataFrame],
    path: str | PathLike[str],
    *,
    labels: Mapping[str, str] | None = None,
    value_labels: ValueLabels | None = None,
) -> None:
    """Write a frame, or an iterable of frames with the same columns, in the format that the suffix names.

    The file appears only once it is whole. Text that a spreadsheet would run, such as =1+1, stays text: in
    CSV it gets a leading apostrophe, which `read_table` takes off. Rows past Excel's limit go on to further
    sheets. `labels` (column -> text) and `value_labels` (column -> code -> text) go into Stata files, which
    are built in memory; the other formats hold one frame at a time.
    """
    path = Path(path)
    kind = path.suffix.lower().removeprefix(".")
    if kind not in FORMATS:
        raise InputError(f"{path.name}: end the file's name with one of .{', .'.join(FORMATS)}.")
    frames = iter([frame] if isinstance(frame, pd.DataFrame) else frame)
    first = next(frames, pd.DataFrame())
    chunks = chain([first], (chunk[first.columns] for chunk in frames))
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{secrets.token_hex(6)}.{kind}")
    try:
        if kind == "xlsx":
            _write_xlsx(chunks, draft, path.name)
        elif kind == "dta":
            write_stata(pd.concat(chunks, ignore_index=True), draft, labels or {}, value_labels or {})
        elif kind == "parquet":
            _write_parquet(chunks, draft)
        else:
            _write_csv(chunks, draft, "\t" if kind == "tsv" else ",")
        draft.replace(path)
    except OSError as error:
        raise InputError(
            f"{path} cannot be written ({error.strerror}). Close it if it is open, or choose another name."
        ) from error
    finally:
        draft.unlink(missing_ok=True)


def _defused(values: pd.Series) -> pd.Series:
    """A column for CSV, where a spreadsheet runs any cell that starts like a formula."""
    if not (pd.api.types.is_string_dtype(values.dtype) or isinstance(values.dtype, pd.CategoricalDtype)):
        return values
    texts = values.astype("string")
    risky = (texts.str.match(r"\s*[=+\-@]") & ~texts.str.fullmatch(PLAIN)).fillna(False)
    return texts.mask(risky, "'" + texts) if risky.any() else texts


def _write_csv(chunks: Iterator[pd.DataFrame], path: Path, separator: str) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        for number, chunk in enumerate(chunks):
            safe = pd.DataFrame({place: _defused(values) for place, (_, values) in enumerate(chunk.items())})
            header = _defused(pd.Series(chunk.columns, dtype=object)).tolist() if number == 0 else False
            safe.to_csv(file, sep=separator, index=False, header=header, lineterminator="\r\n")


def _write_xlsx(chunks: Iterator[pd.DataFrame], path: Path, name: str) -> None:
    import xlsxwriter

    with path.open("wb") as file, xlsxwriter.Workbook(file, {"constant_memory": True}) as book:
        first = next(chunks)
        if len(first.columns) > SHEET_COLUMNS:
            raise InputError(f"{name}: Excel holds at most {SHEET_COLUMNS:,} columns. Write CSV instead.")
        bold = book.add_format({"bold": True})

        def new_sheet() -> "xlsxwriter.worksheet.Worksheet":
            sheet = book.add_worksheet(f"data {len(book.worksheets()) + 1}" if book.worksheets() else "data")
            sheet.freeze_panes(1, 0)
            for place, column in enumerate(first.columns):
                sheet.set_column(place, place, min(40, max(10, len(str(column)) + 2)))
                sheet.write_string(0, place, str(column), bold)
            return sheet

        sheet, line = new_sheet(), 0
        for chunk in chain([first], chunks):
            for row in chunk.astype(object).where(chunk.notna(), None).itertuples(index=False, name=None):
                sheet, line = (new_sheet(), 1) if line == SHEET_ROWS else (sheet, line + 1)
                for place, value in enumerate(row):
                    if isinstance(value, bool | np.bool_):
                        sheet.write_boolean(line, place, bool(value))
                    elif isinstance(value, int | float | Decimal | np.number) and _fits_excel(value):
                        sheet.write_number(line, place, value)
                    elif len(text := cell_text(value)) > CELL_CHARACTERS:
                        raise InputError(
                            f"{name}, column {quoted(first.columns[place])}, row {line + 1}: the text is "
                            f"longer than Excel's {CELL_CHARACTERS:,} characters. Write CSV instead."
                        )
                    elif text.startswith("<r>") and text.endswith("</r>"):
                        # XlsxWriter would take this text for its own rich-text markup.
                        sheet.write_rich_string(line, place, text[0], text[1], text[2:])
                    elif text:
                        sheet.write_string(line, place, text)


def _fits_excel(number: "int | float | Decimal | np.number") -> bool:
    return abs(float(number)) < (10**EXCEL_DIGITS if isinstance(number, int | np.integer) else np.inf)


def _write_parquet(chunks: Iterator[pd.DataFrame], path: Path) -> None:
    """Chunks wait on disk, since a later one can widen a column's type, or be the first to fill it."""
    import tempfile

    import pyarrow as pa
    import pyarrow.parquet as pq

    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        parts: dict[Path, pa.Schema] = {}
        for chunk in chunks:
            part = pa.table({str(name): _arrow(values) for name, values in chunk.items()})
            pq.write_table(part, waiting := Path(folder, str(len(parts))), compression="none")
            parts[waiting] = part.schema
        schema = pa.unify_schemas(list(parts.values()), promote_options="permissive")
        with pq.ParquetWriter(path, schema) as writer:
            for waiting in parts:
                writer.write_table(pq.read_table(waiting).cast(schema))


def _arrow(values: pd.Series) -> object:
    import pyarrow as pa

    if len(values) and values.isna().all():
        return pa.nulls(len(values))
    try:
        return pa.array(values, from_pandas=True)
    except (pa.ArrowInvalid, pa.ArrowTypeError):  # numbers and text in one column
        return pa.array(values.map(cell_text, na_action="ignore"), from_pandas=True)
