"""Joining the tables of several groups into one."""

from collections.abc import Iterable

import pandas as pd


def stack(column: str, tables: Iterable[tuple[object, pd.DataFrame]]) -> pd.DataFrame:
    """The tables one below another, with each one's name in a new first column."""
    named = [table.assign(**{column: name})[[column, *table.columns]] for name, table in tables if len(table)]
    return pd.concat(named, ignore_index=True) if named else pd.DataFrame(columns=[column])
