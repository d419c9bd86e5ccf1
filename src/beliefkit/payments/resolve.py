"""Record outcomes. A different outcome for the same question is a correction, and both stay on record."""

import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from typing import TYPE_CHECKING

from sqlalchemy import Connection

from beliefkit.core.outcomes import Outcome
from beliefkit.errors import InputError, RowErrors, quoted, suggestion
from beliefkit.payments.outcomes import recorded_outcome
from beliefkit.payments.rates import freeze
from beliefkit.store.database import DatabaseSource
from beliefkit.store.reading import all_respondents, common_outcomes, count_own_outcomes, respondents_by_label
from beliefkit.store.records import Resolution, Respondent
from beliefkit.store.studies import open_database
from beliefkit.store.writing import Appender
from beliefkit.study import Study, StudySource, load_study
from beliefkit.study.questions import Belief, Distribution, Rate

if TYPE_CHECKING:
    from beliefkit.tables import Table


@dataclass
class Resolved:
    """What `resolve` did, in words: one line per question."""

    recorded: list[str] = field(default_factory=list)
    corrected: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def resolve(
    study: StudySource,
    outcomes: Mapping[str, object] | None = None,
    *,
    own_outcomes: "str | PathLike[str] | Table | None" = None,
    missing: Sequence[str] = (),
    allow_outside: bool = False,
    db: DatabaseSource = None,
) -> Resolved:
    """Record outcomes, all or none, and close their questions.

    `outcomes` holds those common to all, such as `{"rain": "yes", "harvest": 12}`. "void" voids a question,
    and "freeze" fixes the groups of a rate that comes from other answers. `own_outcomes` is a table with
    `respondent` and a column per question, in which the `missing` codes count as blank. With `allow_outside`,
    an outcome outside the bins counts in the end bin.
    """
    study = load_study(study)
    if not outcomes and own_outcomes is None:
        raise InputError("no outcome was given. Write ID=VALUE, such as rain=yes, or --from FILE.")
    with open_database(study, db) as database, database.writing() as connection:
        result = record_outcomes(connection, study, outcomes or {}, time.time(), allow_outside=allow_outside)
        if own_outcomes is not None:
            _record_own(connection, study, _own_table(own_outcomes, missing), allow_outside, result)
        return result


def record_outcomes(
    connection: Connection,
    study: Study,
    outcomes: Mapping[str, object],
    now: float,
    *,
    allow_outside: bool = False,
) -> Resolved:
    """`resolve` for common outcomes, within a writing transaction."""
    result, common = Resolved(), common_outcomes(connection)
    with Appender(connection, now, study_version=0) as records:
        for id, given in outcomes.items():
            question = belief_question(study, id)
            try:
                _record_common(
                    study, question, given, common.get(question.id), records, allow_outside, result
                )
            except InputError as error:
                raise InputError(f'question "{question.id}": {error}') from None
    result.warnings += _disagreements(study, common_outcomes(connection))
    return result


def _disagreements(study: Study, common: Mapping[str, Resolution]) -> Iterator[str]:
    """A belief asked twice, before and after a treatment, has one outcome, which is entered for each."""
    first: dict[object, tuple[str, Outcome]] = {}
    for question in study.questions:
        if isinstance(question, Distribution) and question.source and question.id in common:
            outcome = common[question.id].outcome
            alike = (question.bin_meaning, str(question.source), question.resolves_on)
            other, theirs = first.setdefault(alike, (question.id, outcome))
            if theirs != outcome:
                yield (
                    f"{question.id} = {outcome.text} and {other} = {theirs.text}, although they have the same "
                    "bins, source and date. If they are about one thing, correct one."
                )


def belief_question(study: Study, id: str) -> Belief:
    """The question with this id, in any letter case, which must be one that has an outcome."""
    beliefs = {question.id: question for question in study.questions if isinstance(question, Belief)}
    for known, question in beliefs.items():
        if known.casefold() == id.strip().casefold():
            return question
    raise InputError(f"{quoted(id)} is not a question with an outcome. {suggestion(id, beliefs)}")


def _record_common(
    study: Study,
    question: Belief,
    given: object,
    stored: Resolution | None,
    records: Appender,
    allow_outside: bool,
    result: Resolved,
) -> None:
    word = str(given).strip().casefold()
    if isinstance(question, Rate) and question.about and word != "void":
        if word not in ("freeze", "refreeze"):
            raise InputError(
                f'its rate comes from the answers to "{question.about}". Write {question.id}=freeze.'
            )
        if word == "freeze" and stored and stored.groups is not None:
            result.unchanged.append(f"{question.id} is already frozen; {question.id}=refreeze counts again")
            return
        if (
            stored
            and stored.groups is not None
            and any(map(_has_played, all_respondents(records.connection)))
        ):
            raise InputError(
                "bonuses have been played or paid on its frozen rate, and counting again would change who won. "
                "Latecomers are scored against the frozen groups as they are. To correct someone's rate, give it "
                "with --from FILE."
            )
        members = freeze(study, question, all_respondents(records.connection), records)
        (result.corrected if stored else result.recorded).append(
            f"{question.id}, frozen with {members:,} members"
        )
        return
    outcome = question.read_outcome(given, nearest=allow_outside)
    if not outcome.is_void and (question.own_outcome or question.urn_balls):
        source = "Give them with --from FILE." if question.own_outcome else "They are drawn from its urn."
        raise InputError(
            f"each respondent has their own outcome, so {quoted(given)} cannot be everyone's. {source}"
        )
    before = stored.outcome if stored else question.known_outcome
    if stored and before == outcome:
        result.unchanged.append(f"{question.id} = {outcome.text}")
        return
    own = count_own_outcomes(records.connection, question.id)
    records.outcome(None, question.id, outcome)
    now = f"{question.id} = {outcome.text}"
    if isinstance(question, Distribution) and question.edges and outcome.value is not None:
        now += f" (the bin {question.bins.labels[outcome.value]})"
    if own:
        result.corrected.append(f"{now}, in place of {own:,} respondents' own outcomes")
    elif before in (None, outcome):
        result.recorded.append(now)
    else:
        result.corrected.append(f"{now}, which was {before and before.text}")


def _has_played(respondent: Respondent) -> bool:
    return respondent.paid_bonus > 0 or "follow-up" in respondent.submissions


def _own_table(source: "str | PathLike[str] | Table", missing: Sequence[str]) -> "Table":
    from beliefkit.tables import Table, blank_codes, read_table, without_totals

    table = source if isinstance(source, Table) else read_table(source, expect=["respondent"])
    outcomes = (column for column in table.columns if column != table.find("respondent"))
    return blank_codes(without_totals(table), missing, outcomes)


def _record_own(
    connection: Connection, study: Study, table: "Table", allow_outside: bool, result: Resolved
) -> None:
    labels = table.texts(table.column("respondent"))
    beliefs = [question for question in study.questions if isinstance(question, Belief)]
    columns = [(q, column) for q in beliefs if (column := table.find(f"{q.id}_outcome") or table.find(q.id))]
    if not columns:
        names = ", ".join(question.id for question in beliefs)
        raise InputError(f"{table.name} has no column of outcomes. Name one after its question: {names}.")
    stored, common = respondents_by_label(connection, list(labels)), common_outcomes(connection)
    faults = [f"{table.name}, row {row}: {quoted(label)} is not a respondent of this study. Correct the id."
              for row, label in labels.items() if label not in stored]  # fmt: skip
    faults += [f"{table.name}, row {row}: {quoted(label)} is listed more than once. Keep one row."
               for row, label in labels[labels.duplicated(keep=False)].items()]  # fmt: skip
    with Appender(connection, time.time(), study_version=0) as records:
        for question, column in columns:
            counts = {"recorded": 0, "corrected": 0, "unchanged": 0}
            for (row, given), label in zip(table.texts(column).items(), labels, strict=True):
                if not given or label not in stored:
                    continue
                try:
                    outcome = question.read_outcome(given, nearest=allow_outside)
                except InputError as error:
                    faults.append(f'{table.name}, row {row}, column "{column}": {error}')
                    continue
                before = recorded_outcome(question, stored[label], common)
                change = "recorded" if not before else "unchanged" if before == outcome else "corrected"
                counts[change] += 1
                if change != "unchanged":
                    records.outcome(stored[label], question.id, outcome)
            for change, count in counts.items():
                getattr(result, change).extend(
                    [f"{question.id} for {count:,} respondent(s)"] if count else []
                )
    if faults:
        raise RowErrors(faults)
