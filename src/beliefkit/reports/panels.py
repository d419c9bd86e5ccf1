"""Pieces of figures and tables that reports on several groups share."""

import math
import textwrap
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from beliefkit.analysis.comparisons import Omnibus
from beliefkit.analysis.result import figure, p_value
from beliefkit.reports.blocks import Table
from beliefkit.reports.style import COLOURS, HALF, WIDE

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure as Canvas

SIMULATED = "Simulated respondents: these results say nothing about real people."
_LONG_TABLE = 10
_TEST_COLUMNS = {"difference": "Difference", "t": "t", "df": "df", "d": "d", "p": "p", "p_holm": "p (Holm)"}


def colour(place: int) -> str:
    """The colour of the group in this place."""
    return COLOURS[place % len(COLOURS)]


def short(label: object, width: int = 24) -> str:
    """A user's label, cut to fit beside an axis."""
    text = " ".join(str(label).split())
    return text if len(text) <= width else f"{text[: width - 1]}…"


def grid_size(panels: int) -> tuple[float, float]:
    """The size in inches of a figure made by `grid`."""
    return HALF if panels == 1 else (WIDE[0], 0.9 + 2.3 * math.ceil(panels / _across(panels)))


def grid(canvas: "Canvas", panels: int) -> list["Axes"]:
    """Small multiples on one vertical scale."""
    across = _across(panels)
    canvas.set_layout_engine("constrained", wspace=0.04, hspace=0.08)
    axes = list(canvas.subplots(math.ceil(panels / across), across, sharey=True, squeeze=False).flat)
    for spare in axes[panels:]:
        spare.remove()
    return axes[:panels]


def legend_below(canvas: "Canvas", axes: "Axes") -> None:
    """One legend for the whole figure, from the labels of one panel."""
    handles, labels = axes.get_legend_handles_labels()
    across = 2 if canvas.get_figwidth() <= HALF[0] else 6
    canvas.legend(handles, labels, loc="outside lower center", ncols=across)


def dots(axes: "Axes", rows: pd.DataFrame, centre: str, order: Sequence[str], label: str) -> None:
    """Each `group`'s estimate with its interval from `low` to `high`, the first group at the top."""
    for row in rows.to_dict("records"):
        place = order.index(row["group"])
        axes.plot([row["low"], row["high"]], [place] * 2, color=colour(place), solid_capstyle="butt")
        axes.plot(row[centre], place, "o", color=colour(place))
    axes.set_yticks(np.arange(len(order)), [short(name) for name in order])
    axes.set(ylim=(len(order) - 0.5, -0.5), xlabel=textwrap.fill(label, 45))
    axes.grid(axis="y", visible=False)
    axes.grid(axis="x", visible=True)
    axes.tick_params(axis="y", length=0)
    axes.locator_params(axis="x", nbins=4)


def with_interval(mean: float, low: float, high: float, digits: int) -> str:
    """An estimate as "60.6 [59.5, 61.7]"."""
    return figure(mean, digits) + (
        "" if pd.isna(low) else f" [{figure(low, digits)}, {figure(high, digits)}]"
    )


def omnibus_text(test: Omnibus) -> str:
    """A test of several groups as "F(3, 368) = 2.61, p = 0.051", or why there is none."""
    if test.note:
        return test.note
    name = f"χ²({test.df:g})" if math.isnan(test.df_within) else f"F({test.df:g}, {test.df_within:.0f})"
    return f"{name} = {figure(test.statistic, 2)}, {p_value(test.p)}"


def tests_table(
    name: str, caption: str, pairs: pd.DataFrame, measures: Mapping[str, str], note: str = ""
) -> list[Table]:
    """The table of Welch tests from `compare_groups`, stacked by `measure`; no table if there is no pair."""
    if not len(pairs):
        return []
    frame = pd.DataFrame(
        {
            "Measure": pairs["measure"].map(lambda key: measures.get(key, key)),
            "Groups": pairs["first"] + " − " + pairs["second"],
            **{heading: pairs[key] for key, heading in _TEST_COLUMNS.items() if key in pairs},
            **({"Note": pairs["note"]} if pairs["note"].any() else {}),
        }
    )
    formats: dict[str, int | str] = {"t": 2, "df": 1, "d": 2, "p": "p", "p (Holm)": "p"}
    holm = " Holm's adjustment is over the pairs of each measure." if "p_holm" in pairs else ""
    note = f"Welch's t, and Cohen's d on the pooled SD.{holm} {note}".strip()
    return [Table(name, caption, frame, formats, note, folded=len(frame) > _LONG_TABLE)]


def _across(panels: int) -> int:
    return panels if panels <= 3 else 2 if panels == 4 else 3
