"""The report on a horse race between interfaces."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

import pandas as pd

from beliefkit.analysis.mimic import MimicAnalysis, analyze_mimic, findings, from_tidy
from beliefkit.analysis.mimic.accuracy import OVERALL
from beliefkit.analysis.mimic.published import DESIGN, published_means
from beliefkit.analysis.mimic.summary import NobodyToAnalyse
from beliefkit.reports import mimic_figures as figures
from beliefkit.reports import mimic_tables as tables
from beliefkit.reports.document import Figure, Finding, Report, Section, Table
from beliefkit.reports.panels import SIMULATED, tests_table
from beliefkit.study.questions.mimic import Mimic

if TYPE_CHECKING:
    from beliefkit.fieldwork.tidy import StudyData
    from beliefkit.study import Study

Block = str | Figure | Table

_TASK = (
    "The mimic task and its analysis follow Crosetto and de Haan, “Comparing input interfaces to elicit "
    "belief distributions”. Accuracy is 100 × (1 − Σ|drawn − target|), and at least 0. Subjects who did "
    "not finish, and bots, who touched no screen, are left out. On a path, an edit belongs to the second "
    "it falls in, rounded up, and holds until the next. A loss compares screens of one subject that differ "
    "in one condition."
)
_OURS = (
    "An untouched screen counts, at the accuracy of the input's starting state. Edits after the time limit "
    "do not count. Intervals are clustered by subject, and Welch tests compare subjects' means, with "
    "Holm's adjustment over the pairs of interfaces."
)
_THEIRS = (
    "As published: scores are rounded to whole percent, edits after the time limit count, and untouched "
    "screens are dropped, as are subjects with no pay or no record of the first or last screen. Intervals "
    "take screens as independent, have n degrees of freedom, and are formed from a rounded mean and "
    "half-width. Tests are not adjusted. Equal comments within an arm count once."
)
_SIGN = "As in the paper's Table E1, d has the opposite sign to t."


def mimic_report(result: MimicAnalysis, *, source: str = "", paper: bool | None = None) -> Report:
    """The report that `beliefkit analyze mimic` writes.

    `paper` puts the published means beside the new ones; by default it does if the screens are the paper's.
    """
    title = "Horse race of interfaces" + ", as published" * result.as_published
    return Report(title, mimic_sections(result, paper), source, SIMULATED if result.simulated else "")


def study_sections(study: "Study", data: "StudyData") -> list[Section]:
    """The sections on a study's mimic questions; none if it has none."""
    if not any(isinstance(question, Mimic) and not question.practice for question in study.questions):
        return []
    try:
        result = analyze_mimic(from_tidy(vars(data)))
    except NobodyToAnalyse as reason:
        return [Section("Mimic task", [Finding(str(reason), warning=True)])]
    return [
        replace(section, title=f"Mimic task: {section.title.lower()}") for section in mimic_sections(result)
    ]


def mimic_sections(result: MimicAnalysis, paper: bool | None = None) -> list[Section]:
    """The sample, accuracy, speed, slackers and opinions, and the comparison with the paper."""
    design = result.screens.drop_duplicates("screen")[["seconds", "shape", "bins"]]
    same_screens = list(design.itertuples(index=False, name=None)) == DESIGN
    published = published_means()
    shared = result.sample["interface"].isin(published["accuracy"].columns).any()
    compare = shared and (same_screens if paper is None else paper)
    means = published["accuracy"].loc[OVERALL] if compare else None
    sample: list[Block] = [
        tables.flow_table(result),
        tables.sample_table(result),
        *tables.devices_table(result),
    ]
    sections = [
        _section(
            "Sample", findings.on_sample(result), sample + _other_tests(result, "sample", ["Age", "Payoff"])
        ),
        _section("Accuracy", findings.on_accuracy(result), _accuracy(result, means)),
        _section("Speed", findings.on_speed(result), _paths(result)),
        _section("Slackers", findings.on_effort(result), _slackers(result)),
        _section("Opinions", findings.on_opinions(result), _opinions(result)),
        _section("Beside the paper", [], _paper(result, published, same_screens) if compare else []),
    ]
    methods = [_TASK, _THEIRS if result.as_published else _OURS]
    return [
        replace(section, methods=methods, blocks=[_marked(block, result) for block in section.blocks])
        for section in sections
        if section.blocks or section.findings
    ]


def _section(title: str, found: Iterable[Finding], blocks: list[Block]) -> Section:
    return Section(title, list(found), blocks)


def _marked(block: Block, result: MimicAnalysis) -> Block:
    if isinstance(block, str) or not result.simulated:
        return block
    return replace(block, caption=f"Simulated data. {block.caption}")


def _accuracy(result: MimicAnalysis, paper: pd.Series | None) -> list[Block]:
    how = "taking screens as independent" if result.as_published else "clustered by subject"
    note, sign = f"With 95% intervals, {how}.", _SIGN * result.as_published
    return [
        figures.overall_figure(result, paper),
        figures.screens_figure(result),
        *tables.means_table(
            "accuracy", "Final accuracy, % (the paper's Table 2)", result.accuracy, result, note=note
        ),
        *tables.means_table(
            "losses", "Points of accuracy lost between conditions", result.losses, result, note=note
        ),
        *tables.means_table(
            "screens", "Accuracy by screen, % (the paper's Table A1)", result.by_screen, result, note=note
        ),
        *tests_table("screen-tests", "Tests by screen, as in the paper's text", result.screen_tests, {}),
        *tests_table(
            "subject-tests", "Tests by subject (the paper's Table E1)", result.subject_tests, {}, sign
        ),
    ]


def _paths(result: MimicAnalysis) -> list[Block]:
    if not len(result.paths):
        return []
    bands = "" if result.as_published else ", with pointwise 95% bands"
    return [
        *figures.paths_figure(
            result, OVERALL, f"Mean accuracy second by second{bands} (the paper's Figure 3)."
        ),
        *figures.paths_figure(result, "bins", "Mean accuracy second by second, by the number of bins."),
        *figures.paths_figure(result, "shape", "Mean accuracy second by second, by the target's shape."),
    ]


def _slackers(result: MimicAnalysis) -> list[Block]:
    caption = "Final accuracy without slackers, % (the paper's Table 5)"
    note = "Subjects who slacked on at most three screens, with 95% intervals."
    return [
        tables.slackers_table(result),
        *_other_tests(result, "slackers", ["Slacked screens"]),
        *tables.means_table("without-slackers", caption, result.without_slackers, result, note=note),
        *tests_table(
            "without-slackers-tests", "Tests of accuracy without slackers", result.without_slackers_tests, {}
        ),
    ]


def _opinions(result: MimicAnalysis) -> list[Block]:
    ratings, caption = result.self_reports, "Self-reports (the paper's Table 3)"
    return [
        *([figures.ratings_figure(result)] if len(ratings) else []),
        *tables.means_table(
            "self-reports",
            caption,
            ratings,
            result,
            digits=2,
            note="Means with 95% intervals. Lower is better.",
        ),
        *_other_tests(result, "self-reports", list(ratings["condition"].unique())),
        *tables.sentiment_table(result),
    ]


def _other_tests(result: MimicAnalysis, name: str, measures: list[str]) -> list[Block]:
    caption = f"Tests between interfaces: {', '.join(measures).lower()}"
    pairs = result.other_tests[result.other_tests["measure"].isin(measures)]
    return [*tests_table(f"{name}-tests", caption, pairs, {})]


def _paper(result: MimicAnalysis, published: dict[str, pd.DataFrame], same_screens: bool) -> list[Block]:
    differences = [
        "its screens are not these" * (not same_screens),
        "it drops untouched screens" * (not result.as_published),
        'it scores the heights as drawn, which beliefkit does only with heights = "raw"'
        * (not result.raw_heights),
    ]
    caveat = "; ".join(filter(None, differences))
    sample = result.sample.merge(result.slackers[["interface", "mean"]])
    names = {"age_mean": "Age", "payoff_mean": "Payoff", "mean": "Slacked screens"}
    subjects = sample.rename(columns=names).melt("interface", list(names.values()), "measure", "mean")
    parts = [
        ("accuracy", "Final accuracy, %", result.accuracy),
        ("subjects", "The sample and its slacking", subjects[["measure", "interface", "mean"]]),
        ("without_slackers", "Final accuracy without slackers, %", result.without_slackers),
        ("self_reports", "Self-reports", result.self_reports),
        *[("screens", "Accuracy by screen, %", result.by_screen)] * same_screens,
    ]
    return [
        "The paper's 372 subjects were Mechanical Turk workers in June 2022, paid in US dollars. Its "
        "Distribution interface is called handles here." + f" Compare with care: {caveat}." * bool(caveat),
        *(
            table
            for key, caption, means in parts
            for table in tables.beside_paper(key, caption, means, published[key], result)
        ),
    ]
