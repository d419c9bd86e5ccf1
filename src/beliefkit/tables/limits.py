"""How large a table may be."""

from beliefkit.errors import InputError

MAX_BYTES = 1_000_000_000  # on disk, and for a workbook also once unzipped
MAX_ROWS = 20_000_000
MAX_COLUMNS = 50_000
MAX_CELLS = 200_000_000
# A workbook's cells pass through Python objects, which take ten times the room.
MAX_WORKBOOK_CELLS = 30_000_000


def check_bytes(name: str, size: int) -> None:
    """Refuse a file above the size limit."""
    if size > MAX_BYTES:
        raise InputError(
            f"{name} holds {size / 1e6:,.0f} MB, and the limit is {MAX_BYTES / 1e6:,.0f} MB. "
            "Keep only the columns you need, or save it as Parquet."
        )


def check_shape(name: str, rows: int, columns: int, most_cells: int = MAX_CELLS) -> None:
    """Refuse a table with too many rows, columns or cells."""
    for count, limit, what in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, most_cells, "cells"),
    ):
        if count > limit:
            raise InputError(
                f"{name} has more than {limit:,} {what}, which is the limit. "
                "Keep only the rows and columns you need."
            )
