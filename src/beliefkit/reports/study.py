"""The whole analysis of a study, as one report."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from beliefkit.analysis.events.decision import checked_errors
from beliefkit.analysis.events.lotteries import MONEY, StudyPayments, check_study_payments
from beliefkit.analysis.events.study import StudyEvents, analyze_study_events
from beliefkit.analysis.result import count, figure, json_ready, percent
from beliefkit.analysis.sample import LEFT_OUT, Sample, describe_sample
from beliefkit.fieldwork.tidy import StudyData, study_data
from beliefkit.reports import distributions, event_methods, mimic
from beliefkit.reports.document import Figure, Report, Section, Table
from beliefkit.reports.events import table
from beliefkit.reports.panels import SIMULATED
from beliefkit.reports.study_events import event_sections
from beliefkit.store.database import DatabaseSource
from beliefkit.study import StudySource, load_study
from beliefkit.tables import as_table, filter_rows

PER_RESPONDENT = ("respondents", "answers", "distributions", "edits", "payments", "lotteries")
STEPS = 4


@dataclass(frozen=True, kw_only=True)
class StudyReport(Report):
    """A study's report, with the typed results behind its sample, probability and payment sections."""

    sample: Sample
    events: StudyEvents
    payments: StudyPayments | None

    def to_dict(self) -> dict[str, Any]:
        """The results as plain values, with every section's findings."""
        return {
            "title": self.title,
            "simulated": self.sample.simulated > 0,
            "sample": self.sample.to_dict(),
            **self.events.to_dict(),
            "payments": json_ready(self.payments),
            "findings": {
                section.title: [item.text for item in section.findings] for section in self.sections
            },
            "warnings": self.warnings,
        }


def study_report(
    study: StudySource,
    db: DatabaseSource = None,
    *,
    decision: str | None = None,
    se: str = "HC1",
    cluster: str | None = None,
    where: str | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> StudyReport:
    """Analyse a study as it stands. Call `.save("report.html")`, `.html()` or `.save_files(folder)` on the result.

    `decision` (a formula), `cluster` and `where` (a filter) use the columns of the tidy `respondents` table:
    question ids, `arm`, `status` and imported covariates. A distribution with closed bins adds `ID_mean`.
    """
    study, se = load_study(study), checked_errors(se)
    data = study_data(study, db)
    if where:
        kept = filter_rows(as_table(data.respondents, "the study's data"), where)
        data = _only(data, kept.frame["respondent"])
    progress(1, STEPS)
    people = data.respondents
    analysed = _only(data, people.loc[~people["status"].isin(LEFT_OUT), "respondent"])
    sample = describe_sample(study, people, data.answers)
    events = analyze_study_events(
        study, _with_means(analysed), analysed.answers, decision=decision, se=se, cluster=cluster
    )
    payments = study.payment and check_study_payments(study, data.payments, data.lotteries, data.answers)
    progress(2, STEPS)
    sections = [_sample_section(sample), *event_sections(study, events)]
    if sample.started:
        sections += distributions.study_sections(study, analysed)
        progress(3, STEPS)
        sections += mimic.study_sections(study, data)
        sections += [_payments_section(payments)] if payments else []
    banner = SIMULATED if sample.simulated else ""
    if 0 < sample.simulated < sample.started:
        banner = (
            f"{sample.simulated:,} of these {sample.started:,} respondents are simulated: the results say "
            "nothing about real people."
        )
    return StudyReport(
        study.name,
        sections,
        f"{study.path.name}, {count(sample.started, 'respondent')}" + (f" where {where}" if where else ""),
        banner,
        simulated=sample.simulated > 0,
        sample=sample,
        events=events,
        payments=payments,
    )


def _only(data: StudyData, respondents: pd.Series) -> StudyData:
    frames = {name: getattr(data, name) for name in PER_RESPONDENT}
    return replace(
        data, **{name: rows[rows["respondent"].isin(respondents)] for name, rows in frames.items()}
    )


def _with_means(data: StudyData) -> pd.DataFrame:
    """The respondents, with the mean of each distribution whose bins all have a midpoint."""
    people, means = data.respondents, {}
    for id, bins in data.distributions.groupby("question"):
        centres = (bins["lower"] + bins["upper"]) / 2
        if centres.notna().all() and f"{id}_mean" not in people:
            own = (centres * bins["probability"]).groupby(bins["respondent"]).sum(min_count=1)
            means[f"{id}_mean"] = people["respondent"].map(own)
    return pd.concat([people, pd.DataFrame(means, index=people.index)], axis="columns")


def _sample_section(sample: Sample) -> Section:
    if not sample.started:
        return Section("Sample", sample.findings())
    ordinary = sample.ordinary.rename(columns={"measure": "Measure"})  # Arms keep their own spelling.
    tables = [
        table("sample", "Respondents, by how far they got.", sample.statuses, summary=True),
        table("answers", "Answers to each question. Only those answered are analysed.", sample.states),
        table("drop-out", "Where the unfinished stopped.", sample.drop_out),
        Table("other-questions", "Answers to the ordinary questions.", ordinary),
    ]
    tiles = [("Respondents", f"{sample.started:,}"), ("Finished", percent(sample.finished / sample.started))]
    tiles += [("Median minutes", figure(sample.median_minutes, 1))] * (sample.median_minutes > 0)
    blocks: list[str | Figure | Table] = [item for item in tables if len(item.frame)]
    return Section("Sample", sample.findings(), blocks, figures_at_a_glance=tiles)


def _payments_section(payments: StudyPayments) -> Section:
    totals = table("payments", f"Payments in {payments.currency}.", payments.totals)
    amounts = {name.capitalize(): "money" for name in MONEY}
    return Section(
        "Payments",
        payments.findings(),
        [replace(totals, formats=amounts)],
        [event_methods.LOTTERIES, event_methods.WINS],
    )
