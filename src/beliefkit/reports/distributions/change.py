"""The section on the change between two questions, and on each group's effect."""

from typing import TYPE_CHECKING

import pandas as pd

from beliefkit.analysis.distributions import Change
from beliefkit.analysis.distributions.findings import NAMES, change_findings, decimals
from beliefkit.reports.distributions import methods
from beliefkit.reports.distributions.figures import MOST_PANELS, bin_axis, drawing_note, steps, with_unit
from beliefkit.reports.document import Block, Figure, Section
from beliefkit.reports.panels import colour, dots, grid, grid_size, legend_below, short
from beliefkit.reports.style import HALF, INK, MARKERS, MUTED, TEAL, WIDE
from beliefkit.reports.tables import comparisons_table, result_table, welch_note

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas

_COLUMNS = ["measure", "group", "n", "before", "after", "change", "low", "high", "share_up", "share_down"]
_PLOTTED = ("mean", "sd", "entropy")
_UPDATING_GROUPS = 5


def change_section(change: Change, unit: str = "") -> Section:
    """The figures and tables of one change."""
    title = f"Change from {'question ' if change.before.isdigit() else ''}{change.before} to {change.after}"
    if not len(change.people):
        return Section(title, change_findings(change))
    stem = f"{change.before}-to-{change.after}"
    blocks: list[Block] = []
    if "mean" in change.people:
        blocks += [_means_figure(f"{stem}-means", change, unit)]
        blocks += [_updating_figure(f"{stem}-updating", change, unit)]
    if len(change.effects):
        caption = f"The effect on each measure: each group's change less that of {change.reference}"
        blocks.append(_dots_figure(f"{stem}-effect", caption, change.effects, "Effect", change))
    else:
        rows = change.groups.rename(columns={"change": "effect"})
        blocks.append(_dots_figure(f"{stem}-change", "Mean change within people", rows, "Change", change))
    blocks.append(_pools_figure(f"{stem}-pools", change, unit))
    digits = dict.fromkeys(
        ["before", "after", "change", "effect", "low", "high"], max(decimals(change.bins), 2)
    )
    if len(change.effects):
        caption = f"Effects: each group's change less that of {change.reference}."
        frame = _named(change.effects)[["measure", "group", "effect", "low", "high", "t", "df", "d", "p"]]
        note = "Welch's t, and Cohen's d on the pooled SD of the changes. The p values are not adjusted."
        blocks.append(result_table(f"{stem}-effect", caption, frame, note, formats=digits, summary=True))
    blocks.append(
        result_table(
            f"{stem}-change",
            "Change within people.",
            _named(change.groups)[[*_COLUMNS, "p_holm"]],
            "Paired t tests, with Holm's adjustment over the groups of each measure.",
            headings={"share_up": "Up", "share_down": "Down"},
            formats=digits,
            shares=["share_up", "share_down"],
            summary=not len(change.effects),
        )
    )
    if change.people["group"].nunique() > 2:
        pairs = _named(change.comparisons)
        blocks += comparisons_table(f"{stem}-tests", "Differences in change.", pairs, welch_note(pairs))
    return Section(title, change_findings(change), blocks, [methods.CHANGING])


def _named(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(measure=table["measure"].map(NAMES))


def _order(change: Change) -> list[str]:
    return list(change.groups["group"].unique()[:MOST_PANELS])


def _means_figure(name: str, change: Change, unit: str) -> Figure:
    order = _order(change)
    rows = change.groups[change.groups["measure"] == "mean"].set_index("group").loc[order]

    def draw(canvas: "Canvas") -> None:
        axes = canvas.subplots()
        for place, (group, row) in enumerate(rows.iterrows()):
            aside = 0.04 * (place - (len(order) - 1) / 2)
            axes.errorbar(
                [aside, 1 + aside],
                [row["before"], row["after"]],
                [row["before_margin"], row["after_margin"]],
                color=colour(place),
                elinewidth=1,
                marker=MARKERS[place % len(MARKERS)],
                label=short(group),
            )
        axes.set_xticks([0, 1], [short(change.before), short(change.after)])
        axes.set(xlim=(-0.35, 1.35), ylabel=with_unit("Mean expectation", unit))
        if len(order) > 1:
            legend_below(canvas, axes)

    return Figure(name, "The mean expectation before and after, with 95% intervals.", draw, HALF)


def _updating_figure(name: str, change: Change, unit: str) -> Figure:
    people, order = change.people, _order(change)

    def draw(canvas: "Canvas") -> None:
        axes = canvas.subplots()
        axes.axhline(0, color=INK, linewidth=0.9)
        for place, group in enumerate(order):
            own = people[people["group"] == group]
            fifths = own["mean_before"].rank(method="first").sub(1) * _UPDATING_GROUPS // len(own)
            points = own.groupby(fifths)[["mean_before", "mean"]].mean()
            marker = MARKERS[place % len(MARKERS)]
            axes.plot(*points.to_numpy().T, color=colour(place), marker=marker, label=short(group))
        axes.set(xlabel=with_unit(f"Mean of {short(change.before)}", unit), ylabel="Change in the mean")
        if len(order) > 1:
            legend_below(canvas, axes)

    caption = (
        "Who moved: the change in each fifth of people, by their earlier mean. A line falls if beliefs "
        "converge, and also if answers are noisy."
    )
    return Figure(name, caption, draw, HALF)


def _dots_figure(name: str, caption: str, rows: pd.DataFrame, label: str, change: Change) -> Figure:
    everyone = _order(change)
    order = [group for group in everyone if group in set(rows["group"])]
    shown = rows[rows["group"].isin(order) & rows["measure"].isin(_PLOTTED)]

    def draw(canvas: "Canvas") -> None:
        panels = canvas.subplots(1, shown["measure"].nunique(), sharey=True, squeeze=False)[0]
        for axes, (measure, part) in zip(panels, shown.groupby("measure", sort=False), strict=True):
            dots(axes, part, "effect", order, label, colours=everyone)
            axes.axvline(0, color=INK, linewidth=0.9)
            axes.set_title(NAMES[measure])

    return Figure(name, f"{caption}, with 95% intervals.", draw, (WIDE[0], 1.3 + 0.3 * len(order)))


def _pools_figure(name: str, change: Change, unit: str) -> Figure:
    sizes = change.people.groupby("group", observed=True).size()
    shown = sizes.head(MOST_PANELS)

    def draw(canvas: "Canvas") -> None:
        panels = grid(canvas, len(shown))
        for axes, (group, size) in zip(panels, shown.items(), strict=True):
            rows = change.pools[change.pools["group"] == group]
            for question, ink, dash in ((change.before, MUTED, "--"), (change.after, TEAL, "-")):
                steps(axes, rows[rows["question"] == question], "linear", ink, dash, short(question))
            bin_axis(axes, change.bins, unit)
            axes.set_title(f"{short(group, 30)} (n = {size:,})" if len(shown) > 1 else f"n = {size:,}")
        panels[0].set_ylim(bottom=0)
        legend_below(canvas, panels[0])

    caption = "The same people's average answers to both questions, with pointwise 95% bands."
    return Figure(name, caption + drawing_note(change.bins, len(sizes)), draw, grid_size(len(shown)))
