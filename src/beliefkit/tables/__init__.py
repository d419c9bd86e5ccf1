"""The one reader and writer of users' tables."""

from beliefkit.tables.filters import filter_rows, without_totals
from beliefkit.tables.missing import blank_codes
from beliefkit.tables.read import read_table
from beliefkit.tables.table import Table, as_table
from beliefkit.tables.write import write_table

__all__ = ["Table", "as_table", "blank_codes", "filter_rows", "read_table", "without_totals", "write_table"]
