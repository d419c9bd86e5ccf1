"""The figures of the report on a horse race."""

from typing import TYPE_CHECKING, Any

import pandas as pd

from beliefkit.analysis.mimic import MimicAnalysis
from beliefkit.analysis.mimic.accuracy import OVERALL
from beliefkit.reports.blocks import Figure
from beliefkit.reports.panels import colour, dots, legend_below, on_phone, row_of, short
from beliefkit.reports.style import DASHES, HALF, INK, WIDE

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas

MOST_ROWS, MOST_COLUMNS = 4, 5


def overall_figure(result: MimicAnalysis, paper: pd.Series | None) -> Figure:
    """Each interface's mean accuracy, and the paper's if given."""
    rows = result.accuracy[result.accuracy["condition"] == OVERALL].rename(columns={"interface": "group"})
    order = list(rows["group"])

    def draw(canvas: "Canvas") -> None:
        axes = canvas.subplots()
        dots(axes, rows, "mean", order, "Accuracy (%)")
        if paper is not None:
            places = [place + 0.22 for place in range(len(order))]
            axes.plot(
                paper.reindex(order),
                places,
                "D",
                color=INK,
                fillstyle="none",
                markersize=5,
                label="The paper",
            )
            legend_below(canvas, axes)

    return Figure("accuracy", "Mean accuracy, with 95% intervals.", draw, HALF)


def screens_figure(result: MimicAnalysis) -> Figure:
    """Mean accuracy along the screens."""
    names = list(result.by_screen["screen"].unique())

    def draw(canvas: "Canvas") -> None:
        axes = canvas.subplots()
        for place, interface in enumerate(result.sample["interface"]):
            rows = result.by_screen[result.by_screen["interface"] == interface]
            axes.plot(
                rows["screen"].map(names.index) + 1, rows["mean"], marker=".", **_line(place, interface)
            )
        axes.set(xlabel="Screen", ylabel="Accuracy (%)", ylim=(0, 102))
        axes.locator_params(axis="x", integer=True)
        legend_below(canvas, axes)

    return Figure("accuracy-by-screen", "Mean accuracy on each screen.", draw, HALF)


def paths_figure(result: MimicAnalysis, split: str, caption: str) -> list[Figure]:
    """Accuracy second by second, with a panel for each time limit and each level of `split`, if it varies."""
    rows = result.paths[result.paths["split"] == split]
    limits, levels = rows["limit"].unique()[:MOST_ROWS], rows["level"].unique()[:MOST_COLUMNS]
    if split != OVERALL and len(levels) < 2:
        return []
    if (len(limits), len(levels)) != (rows["limit"].nunique(), rows["level"].nunique()):
        caption += f" Only the first {MOST_ROWS} limits and {MOST_COLUMNS} levels are drawn."
    layout = (1, len(limits)) if split == OVERALL else (len(limits), len(levels))
    cells = [(limit, level) for limit in limits for level in levels]

    def draw(canvas: "Canvas") -> None:
        stacked = on_phone(canvas)
        panels = canvas.subplots(*((len(cells), 1) if stacked else layout), sharey=True, squeeze=False)
        canvas.set_layout_engine("constrained", wspace=0.04, hspace=0.08)
        for axes, (limit, level) in zip(panels.flat, cells, strict=True):
            cell = rows[(rows["limit"] == limit) & (rows["level"] == level)]
            for place, interface in enumerate(result.sample["interface"]):
                curve = cell[cell["interface"] == interface]
                axes.plot(curve["second"], curve["mean"], **_line(place, interface))
                if curve["low"].notna().any():
                    bounds = curve["second"], curve["low"], curve["high"]
                    axes.fill_between(*bounds, color=colour(place), alpha=0.15, linewidth=0)
            axes.set(
                title=limit if split == OVERALL else f"{level}, {limit.lower()}", ylim=(0, 102), xmargin=0
            )
            axes.locator_params(axis="x", integer=True, nbins=5, steps=[1, 2, 5, 10])
        for axes in panels[:, 0]:
            axes.set_ylabel("Accuracy (%)")
        for axes in panels.flat if stacked else panels[-1]:
            axes.set_xlabel("Seconds")
        legend_below(canvas, panels[0, 0])

    size = WIDE if layout[0] == 1 else (WIDE[0], 0.8 + 2.2 * layout[0])
    name = "paths" if split == OVERALL else f"paths-by-{split}"
    return [Figure(name, caption, draw, size, 0.8 + 2 * len(cells))]


def ratings_figure(result: MimicAnalysis) -> Figure:
    """The mean self-reports."""
    rows = result.self_reports.rename(columns={"interface": "group"})
    order, ratings = list(result.sample["interface"]), rows["condition"].nunique()

    def draw(canvas: "Canvas") -> None:
        panels = row_of(canvas, ratings, sharex=True)
        for axes, (rating, part) in zip(panels, rows.groupby("condition", sort=False), strict=True):
            dots(axes, part, "mean", order, "Lower is better")
            axes.set_title(rating)

    height = 1.4 + 0.3 * len(order)
    caption = "Mean ratings, with 95% intervals."
    return Figure("self-reports", caption, draw, (WIDE[0], height), (height - 0.4) * ratings)


def _line(place: int, interface: str) -> dict[str, Any]:
    return {"color": colour(place), "linestyle": DASHES[place % len(DASHES)], "label": short(interface)}
