"""The sections of the report on a horse race between interfaces."""

from collections.abc import Iterable

import pandas as pd

from beliefkit.analysis.comparisons import as_effects
from beliefkit.analysis.mimic import MimicAnalysis, findings
from beliefkit.analysis.mimic.accuracy import OVERALL
from beliefkit.analysis.mimic.published import DESIGN, published_means
from beliefkit.reports.document import Block, Finding, Report, Section, Table
from beliefkit.reports.mimic import figures, tables
from beliefkit.reports.tables import comparisons_table, welch_note

_TASK = (
    "Mimic task. It and its analysis follow Crosetto and de Haan, “Comparing input interfaces to elicit "
    "belief distributions”. Accuracy is 100 × (1 − Σ|drawn − target|), and at least 0. Subjects who did "
    "not finish, and bots, who touched no screen, are left out. On a path, an edit belongs to the second "
    "it falls in, rounded up, and holds until the next. A loss compares screens of one subject that differ "
    "in one condition."
)
_OURS = (
    "What counts. An untouched screen counts, at the accuracy of the input's starting state. Late edits "
    "do not count. Intervals are clustered by subject, and Welch tests compare subjects' means, with "
    "Holm's adjustment over the pairs of interfaces."
)
_THEIRS = (
    "As published. Scores are rounded to whole percent, edits after the time limit count, and untouched "
    "screens are dropped, as are subjects with no pay or no record of the first or last screen. Intervals "
    "take screens as independent, have n degrees of freedom, and are formed from a rounded mean and "
    "half-width. Tests are not adjusted. Equal comments within an arm count once."
)
_SIGN = "As in the paper's Table E1, d has the opposite sign to t."


def mimic_report(
    result: MimicAnalysis,
    *,
    title: str = "Horse race of interfaces",
    subtitle: str = "",
    paper: bool | None = None,
) -> Report:
    """The report of `analyze_mimic`. Call `.save("report.html")` or `.save_files("paper/")` on it.

    `paper` puts the published means beside the new ones; by default it does if the screens are the paper's.
    """
    title = f"{title}, as published" if result.as_published else title
    return Report(title, mimic_sections(result, paper), subtitle, simulated=result.simulated)


def mimic_sections(result: MimicAnalysis, paper: bool | None = None) -> list[Section]:
    """The sample, accuracy, speed, slackers and opinions, and the comparison with the paper."""
    design = result.answers.drop_duplicates("screen")[["seconds", "shape", "bins"]]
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
    sample += _other_tests(result, "sample", ["Age", "Payoff"])
    topics: list[tuple[str, Iterable[Finding], list[Block]]] = [
        ("Sample", findings.on_sample(result), sample),
        ("Accuracy", findings.on_accuracy(result), _accuracy(result, means)),
        ("Speed", findings.on_speed(result), _paths(result)),
        ("Slackers", findings.on_effort(result), _slackers(result)),
        ("Opinions", findings.on_opinions(result), _opinions(result)),
        ("Beside the paper", [], _paper(result, published, same_screens) if compare else []),
    ]
    methods = [_TASK, _THEIRS if result.as_published else _OURS]
    sections = [Section(title, list(found), blocks, methods) for title, found, blocks in topics]
    return [section for section in sections if section.blocks or section.findings]


def _tests(
    result: MimicAnalysis, name: str, caption: str, pairs: pd.DataFrame, note: str = ""
) -> list[Table]:
    pairs = pairs if result.as_published else as_effects(pairs)
    return comparisons_table(name, caption, pairs, f"{welch_note(pairs)} {note}".strip())


def _accuracy(result: MimicAnalysis, paper: pd.Series | None) -> list[Block]:
    how = "taking screens as independent" if result.as_published else "clustered by subject"
    note, sign = f"With 95% intervals, {how}.", _SIGN if result.as_published else ""
    return [
        figures.overall_figure(result, paper),
        figures.screens_figure(result),
        *tables.means_table(
            "accuracy", "Final accuracy, % (the paper's Table 2).", result.accuracy, result, note=note
        ),
        *tables.means_table(
            "losses", "Points of accuracy lost between conditions.", result.losses, result, note=note
        ),
        *tables.means_table(
            "screens", "Accuracy by screen, % (the paper's Table A1).", result.by_screen, result, note=note
        ),
        *_tests(result, "screen-tests", "Tests by screen, as in the paper's text.", result.screen_tests),
        *_tests(
            result, "subject-tests", "Tests by subject (the paper's Table E1).", result.subject_tests, sign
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
    caption = "Final accuracy without slackers, % (the paper's Table 5)."
    note = "Subjects who slacked on at most three screens, with 95% intervals."
    return [
        tables.slackers_table(result),
        *_other_tests(result, "slackers", ["Slacked screens"]),
        *tables.means_table("without-slackers", caption, result.without_slackers, result, note=note),
        *_tests(
            result,
            "without-slackers-tests",
            "Tests of accuracy without slackers.",
            result.without_slackers_tests,
        ),
    ]


def _opinions(result: MimicAnalysis) -> list[Block]:
    ratings, caption = result.self_reports, "Self-reports (the paper's Table 3)."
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
    caption = f"Tests between interfaces: {', '.join(measures).lower()}."
    pairs = result.other_tests[result.other_tests["measure"].isin(measures)]
    return [*_tests(result, f"{name}-tests", caption, pairs)]


def _paper(result: MimicAnalysis, published: dict[str, pd.DataFrame], same_screens: bool) -> list[Block]:
    differences = {
        "its screens are not these": not same_screens,
        "it drops untouched screens": not result.as_published,
        'it scores the heights as drawn, which beliefkit does only with heights = "raw"': not result.raw_heights,
    }
    introduction = (
        "The paper's 372 subjects were Mechanical Turk workers in June 2022, paid in US dollars. Its "
        "Distribution interface is called handles here."
    )
    if caveats := [text for text, applies in differences.items() if applies]:
        introduction += f" Compare with care: {'; '.join(caveats)}."
    sample = result.sample.merge(result.slackers[["interface", "mean"]])
    names = {"age_mean": "Age", "payoff_mean": "Payoff", "mean": "Slacked screens"}
    subjects = sample.rename(columns=names).melt("interface", list(names.values()), "measure", "mean")
    parts = [
        ("accuracy", "Final accuracy, %.", result.accuracy),
        ("subjects", "The sample and its slacking.", subjects[["measure", "interface", "mean"]]),
        ("without_slackers", "Final accuracy without slackers, %.", result.without_slackers),
        ("self_reports", "Self-reports.", result.self_reports),
    ]
    if same_screens:
        parts.append(("screens", "Accuracy by screen, %.", result.by_screen))
    return [
        introduction,
        *(
            table
            for key, caption, means in parts
            for table in tables.beside_paper(key, caption, means, published[key], result)
        ),
    ]
