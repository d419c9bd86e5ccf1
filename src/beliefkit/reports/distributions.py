"""The report on distribution answers."""

import math
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from beliefkit.analysis.distributions import Change, DistributionAnalysis, QuestionSummary
from beliefkit.analysis.distributions.codebook import LABELS, VALUE_LABELS
from beliefkit.analysis.distributions.findings import NAMES, change_findings, decimals, question_findings
from beliefkit.analysis.distributions.pools import SMOOTHING
from beliefkit.analysis.result import count, figure, percent
from beliefkit.core.numbers import plain
from beliefkit.reports import distribution_figures as figures
from beliefkit.reports.document import Figure, Finding, Report, Section, Table
from beliefkit.reports.panels import SIMULATED, tests_table, with_interval
from beliefkit.tables import write_table

if TYPE_CHECKING:
    from beliefkit.fieldwork.tidy import StudyData
    from beliefkit.study import Study

MOST_SECTIONS = 12  # A forecasters' panel has hundreds of rounds; the others appear in one table.

_DESCRIBING = (
    "Each distribution is divided by its own total. Untouched (all-zero), blank and partly blank answers "
    "are left out. An answer's mean and SD put each bin's probability at its midpoint, or at the value "
    "given for it; its quantiles spread the probability evenly over the bin. Entropy is in nats. "
    "Disagreement is the SD of the answers' means."
)
_POOLING = (
    "The linear pool is the mean answer, with a t interval for each bin. The log pool is the normalised "
    f"geometric mean, after mixing each answer with {SMOOTHING:.0%} of a uniform one so that no zero vetoes "
    "a bin; its band is by the delta method. Where many answers hold zeros, it depends on that choice."
)
_SCORING = (
    "With k the true bin, the quadratic score is ½ + pₖ − ½Σp² and the spherical score pₖ/√Σp². The ranked "
    "loss adds up the squared gaps between the cumulative answer and the outcome, and is not divided by the "
    "number of bins. The log loss is −ln pₖ. The PIT histogram and the coverage spread each answer evenly "
    "over its true bin (Czado, Gneiting and Held 2009). Tests treat respondents as independent."
)
_FITTING = (
    "The continuous fit follows Engelberg, Manski and Williams (2009): a symmetric triangle for one bin or "
    "two adjacent ones, and for three or more a single-peaked beta, by least squares on the cumulative "
    "probabilities. Two bins with a gap between them keep their histogram."
)
_CHANGING = (
    "Change is the later answer minus the earlier, among those who gave both, with paired t tests. Welch "
    "tests of the change between groups are differences in differences, and are causal only if the groups "
    "were assigned at random."
)
_ONE_OUTCOME = (
    "Everyone is scored against the same bin. One outcome cannot show whether beliefs are calibrated, and it "
    "can favour a group by luck: the PIT and the coverage below only describe where it fell in each answer."
)
_COUNTS = {"untouched": "Untouched", "blank": "Blank", "partly_blank": "Partly blank"}
_COUNTS |= {"single_bin": "Single bin", "uniform": "Uniform"}
_TESTS: dict[str, int | str] = {"t": 2, "d": 2, "p (Holm)": "p"}


def distribution_report(result: DistributionAnalysis, *, source: str = "") -> Report:
    """The report that `beliefkit analyze distribution` writes. `source` names the data under its title."""
    banner = SIMULATED if result.simulated else ""
    return Report("Belief distributions", distribution_sections(result), source, banner)


def save_answers(result: DistributionAnalysis, path: str | Path) -> None:
    """Save each answer's statistics as CSV, XLSX, Parquet or Stata. An infinite log loss is left blank."""
    answers = result.answers.astype({"group": str}).replace(math.inf, math.nan)
    write_table(answers, path, labels=LABELS, value_labels=VALUE_LABELS)


def study_sections(study: "Study", data: "StudyData") -> list[Section]:
    """The sections on a study's distribution questions, by arm, and on the change between them."""
    from beliefkit.analysis.distributions.study import analyze_study_distributions

    result = analyze_study_distributions(study, data.distributions, data.answers)
    if result is None:
        return []
    words, asked = study.words(), [study.question(name) for name in result.questions]
    texts = {question.id: words.text(question.text) for question in asked}
    return distribution_sections(result, texts, {q.id: words.text(getattr(q, "unit", None)) for q in asked})


def distribution_sections(
    result: DistributionAnalysis, texts: Mapping[str, str] = {}, units: Mapping[str, str] = {}
) -> list[Section]:
    """A section for each question and each change. `texts` and `units` describe the questions."""
    sections = []
    if result.notes:
        sections.append(Section("The data", [Finding(note, warning=True) for note in result.notes]))
    if len(result.questions) > MOST_SECTIONS or result.calibration():
        sections.append(_overview(result))
    for name, summary in list(result.questions.items())[:MOST_SECTIONS]:
        sections.append(
            Section(
                f"Question {name}" if name else "The answers",
                question_findings(summary),
                list(_question_blocks(summary, units.get(name, ""))),
                list(_methods(summary)),
                texts.get(name, ""),
            )
        )
    return sections + [_change_section(change, units.get(change.after, "")) for change in result.changes]


def _overview(result: DistributionAnalysis) -> Section:
    names = {"question": "Question", "group": "Group", "n": "n", "mean": "Mean", "sd": "SD"}
    frame = _columns(
        result.groups, names | {key: NAMES[key] for key in NAMES if key.endswith(("score", "loss"))}
    )
    blocks: list[str | Figure | Table] = [Table("all-questions", "Every question", frame, summary=True)]
    findings = []
    if len(result.questions) > MOST_SECTIONS:
        findings.append(
            Finding(f"Of {len(result.questions)} questions, the first {MOST_SECTIONS} have sections.")
        )
        for name, summary in list(result.questions.items())[MOST_SECTIONS:]:
            if left_out := len(summary.answers) - summary.n + sum(summary.absent.values()):
                blocks.append(
                    f"Question {name}: left out {count(left_out, 'answer')}, untouched or incomplete."
                )
    if calibration := result.calibration():
        pit, coverage = (table.assign(group="all") for table in calibration)
        row = coverage.set_index("level").loc[0.8]
        interval = f" (95% CI {percent(row['low'])} to {percent(row['high'])})" * int(pd.notna(row["low"]))
        findings.append(
            Finding(
                f"Central 80% intervals hold the outcome {percent(row['coverage'])} of the time{interval}."
            )
        )
        blocks.append(
            figures.pit_figure("all-questions-pit", pit, "PIT histogram over all resolved questions.")
        )
        blocks.append(
            _coverage_table("all-questions-coverage", coverage, "Intervals are clustered by question.")
        )
    return Section("All questions", findings, blocks)


def _question_blocks(summary: QuestionSummary, unit: str) -> Iterator[str | Figure | Table]:
    stem, groups = f"{summary.question}-" if summary.question else "", summary.groups
    if summary.n:
        yield figures.pools_figure(f"{stem}pools", summary, unit)
        yield _statistics_table(f"{stem}statistics", summary)
    flags = _columns(groups, {"group": "Group", "n": "Used", **_COUNTS})
    note = "Untouched and blank answers are left out. Single-bin and uniform ones are among those used."
    yield Table(f"{stem}counts", "Answers used, left out and flagged", flags, note=note)
    if "fit_mean" in groups:
        fitted = {"fit_mean": "Fitted mean", "fit_sd": "Fitted SD", "fit_iqr": "Fitted IQR"}
        frame = _columns(
            groups, {"group": "Group", "mean": "Midpoint mean", **fitted, "tail_mass": "In open bins"}
        )
        formats: dict[str, int | str] = dict.fromkeys(frame.columns[1:], decimals(summary.bins))
        yield Table(f"{stem}fit", "Averages of the continuous fits", frame, formats | {"In open bins": "%"})
    if len(summary.scores):
        if summary.true_bin is not None:
            yield _ONE_OUTCOME
        yield figures.scores_figure(f"{stem}scores", summary)
        yield _scores_table(f"{stem}scores", summary.scores)
    if summary.n > 1 and summary.bins.points:
        yield figures.spread_figure(f"{stem}means", summary, unit)
    if len(summary.pit):
        reading = " Flat is calibrated; a U shape means overconfidence." * (summary.true_bin is None)
        yield figures.pit_figure(f"{stem}pit", summary.pit, f"PIT histogram.{reading}")
        yield _coverage_table(f"{stem}coverage", summary.coverage, "")
    yield from tests_table(f"{stem}tests", "Differences between groups", summary.comparisons, NAMES)


def _statistics_table(name: str, summary: QuestionSummary) -> Table:
    numeric = {"mean": "Mean", "mean_low": "95% low", "mean_high": "95% high", "median": "Median", "sd": "SD"}
    numeric |= {"iqr": "IQR", "disagreement": "Disagreement"}
    frame = _columns(
        summary.groups,
        {"group": "Group", "n": "n", **numeric, "entropy": "Entropy", "bins_used": "Bins used"},
    )
    formats = dict.fromkeys(numeric.values(), decimals(summary.bins)) | {"Entropy": 2, "Bins used": 1}
    note = "Each statistic is worked out for each answer, then averaged. The interval is that of the mean."
    return Table(name, "What the answers say", frame, formats, note * bool(summary.bins.points), summary=True)


def _scores_table(name: str, scores: pd.DataFrame) -> Table:
    rows = pd.concat([scores[scores["score"] == score] for score in scores["score"].unique()])
    headings = {
        "score": "Score",
        "group": "Group",
        "n": "n",
        "mean": "Mean",
        "sd": "SD",
        "uniform": "Uniform",
    }
    headings |= {"pool": "Pool", "t": "t", "p_holm": "p (Holm)"}
    note = "Pool is the score of the group's mean answer. t tests the mean against a uniform guess."
    logs = scores[scores["score"] == "log_loss"]
    if logs["infinite"].any():
        rest = "; ".join(f"{row.group} {figure(row.finite_mean)}" for row in logs.head(12).itertuples())
        note += (
            f" {count(logs['infinite'].sum(), 'answer')} gave the true bin nothing, which makes the log loss "
            f"infinite. Leaving them out flatters their groups, and gives: {rest}."
        )
    frame = _columns(rows.assign(score=rows["score"].map(NAMES)), headings)
    return Table(name, "Scores beside a uniform guess", frame, _TESTS, note, summary=True)


def _coverage_table(name: str, coverage: pd.DataFrame, note: str) -> Table:
    shares = 100 * coverage[["coverage", "low", "high"]]
    cells = coverage.assign(cell=[with_interval(mean, low, high, 1) for mean, low, high in shares.to_numpy()])
    frame = cells.pivot(index="group", columns="level", values="cell").loc[coverage["group"].unique()]
    frame = frame.rename(columns=lambda level: f"Central {level:.0%}").rename_axis("Group").reset_index()
    caption = "How often central intervals hold the outcome (%, with 95% intervals)"
    return Table(name, caption, frame, dict.fromkeys(frame.columns[1:], 1), note)


def _change_section(change: Change, unit: str) -> Section:
    stem, blocks = f"{change.before}-to-{change.after}", list[str | Figure | Table]()
    if len(change.people):
        headings = {"measure": "Measure", "group": "Group", "n": "n", "before": "Before", "after": "After"}
        headings |= {"change": "Change", "low": "95% low", "high": "95% high", "share_up": "Up"}
        headings |= {"share_down": "Down", "p_holm": "p (Holm)"}
        frame = _columns(change.groups.assign(measure=change.groups["measure"].map(NAMES)), headings)
        formats = dict.fromkeys(list(headings.values())[2:], max(decimals(change.bins), 2)) | _TESTS
        note = "Paired t tests, with Holm's adjustment over the groups of each measure."
        blocks += [
            figures.change_pools_figure(f"{stem}-pools", change, unit),
            figures.change_figure(f"{stem}-change", change),
            Table(
                f"{stem}-change",
                "Change within people",
                frame,
                formats | {"n": 0, "Up": "%", "Down": "%"},
                note,
                True,
            ),
            *tests_table(f"{stem}-tests", "Differences in change between groups", change.comparisons, NAMES),
        ]
    return Section(
        f"Change from question {change.before} to {change.after}",
        change_findings(change),
        blocks,
        [_CHANGING],
    )


def _methods(summary: QuestionSummary) -> Iterator[str]:
    yield from (_DESCRIBING, _POOLING)
    bins, limits = summary.bins, summary.tail_limits
    if limits:
        yield _FITTING
    if bins.is_open and bins.closed_edges:
        low, high = plain(bins.closed_edges[0]), plain(bins.closed_edges[-1])
        reach = f" A fitted beta may reach from {plain(limits[0])} to {plain(limits[1])}." if limits else ""
        yield f"An open bin counts as being as wide as its neighbour: the bins run {low} to {high}.{reach}"
    if len(summary.scores):
        yield _SCORING


def _columns(frame: pd.DataFrame, headings: Mapping[str, str]) -> pd.DataFrame:
    """These columns under their headings, without any that are missing or empty."""
    return frame.filter(list(headings)).dropna(axis=1, how="all").rename(columns=headings)
