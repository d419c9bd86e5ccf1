"""The means that Crosetto and de Haan published."""

import tomllib
from importlib.resources import files

import pandas as pd

from beliefkit.analysis.mimic.data import SHAPES

DESIGN = [(seconds, shape, bins) for seconds in (45, 15) for bins in (7, 15, 30) for shape in SHAPES]
"""The time limit, shape and number of bins of the paper's 24 screens, in order."""


def published_means() -> dict[str, pd.DataFrame]:
    """The paper's `subjects`, `accuracy`, `without_slackers`, `self_reports` and `screens`, by interface."""
    tables = tomllib.loads((files(__package__) / "published.toml").read_text(encoding="utf-8"))
    interfaces = tables.pop("interfaces")
    return {name: pd.DataFrame.from_dict(rows, "index", columns=interfaces) for name, rows in tables.items()}
