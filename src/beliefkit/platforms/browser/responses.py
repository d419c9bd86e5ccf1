"""From a table with one row per response to submissions."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from beliefkit.errors import InputError, listed
from beliefkit.fieldwork.submission import Reading, Submission
from beliefkit.platforms.browser.fields import END, VISIT, End, Log, Visit, field_names, log_of, unpack
from beliefkit.platforms.browser.lists import cell_weights, history_edits, original_columns
from beliefkit.platforms.contract import Upload
from beliefkit.platforms.plain.reader import column_names, require_answers
from beliefkit.platforms.plain.rows import LOTTERY_DRAWS, PlainColumns, table_rows
from beliefkit.store.records import Edit
from beliefkit.study.questions import Check, Drawn, Question, Scored, State, choices
from beliefkit.tables import Table
from beliefkit.tables.cells import BLANKS

RESPONSE = "(response)"
"""The column that readers add for the platform's own id of a response."""

Row = dict[str, str]


@dataclass(frozen=True)
class Responses:
    """A platform's export, less its own columns and with fields named as `fields.py` has them."""

    platform: str
    table: Table
    set_apart: Mapping[int, str] = field(default_factory=dict)
    """Why a row is not imported, by its number: "preview" or "unfinished"."""
    personal_id: str | None = None
    """The column that identifies the holder of a personal link."""
    inputs: Callable[[Question], str | None] = lambda question: None
    """The input with which a question was asked, where it is not the study's and no log says so."""
    decode: Callable[[Row], None] = lambda row: None
    """Turns the platform's codes in a row into answers."""


def read_responses(upload: Upload, responses: Responses) -> Reading:
    """The submissions of an export. A file that lacks the study's columns is refused."""
    reader = _Reader(upload, responses)
    for number, row in reader.rows():
        place = f"{responses.table.name}, row {number}"
        try:
            reader.read(row, place, responses.set_apart.get(number))
        except InputError as error:
            reader.reading.faults.append(f"{place}: {error}")
    reader.reading.notes += [f"{note}: {listed(ids, 5)}." for note, ids in reader.remarks.items()]
    return reader.reading


class _Reader:
    def __init__(self, upload: Upload, responses: Responses) -> None:
        self.study, self.options, self.responses = upload.study, upload.options, responses
        self.columns, self.fields = PlainColumns(self.study), field_names(self.study)
        self.reading = Reading(responses.platform, set_apart=Counter(), notes=list(responses.table.notes))
        self.remarks: dict[str, list[str]] = {}
        self.original = original_columns(self.study, responses.table, self.options.rename)
        self.names = self._names(responses.table)
        self.lists = [q for q in self.columns.questions if isinstance(q, Drawn) and q.id in self.names]
        present = {*self.names, *(column for question in self.lists for column in question.columns())}
        if any(name in present for name in (VISIT, *map(log_of, self.study.questions))):
            present.add("arm")
        require_answers(responses.table, self.columns, present, self.options, self.reading)
        self.by_hand = any(
            f"{q.id}_{name}" in present for q in self.columns.beliefs for name in LOTTERY_DRAWS
        )

    def _names(self, table: Table) -> dict[str, str]:
        rename = dict(self.options.rename)
        for id, kinds in self.original.items():
            rename = {old: new for old, new in rename.items() if new != id}
            rename |= {column: f"({kind} {id})" for kind, column in kinds.items()}
            if column := kinds.get("result") or kinds.get("ydata"):
                rename[column] = id
                self.reading.notes.append(f'The Click-and-Drag plugin\'s "{column}" was read as "{id}".')
        rename = {name: name for name in self.fields if name not in rename.values()} | rename
        recruitment = self.study.recruitment
        linked = {"panel": recruitment.id_parameter, "personal": self.responses.personal_id}.get(
            recruitment.link
        )
        ids = (
            self.options.respondent or (linked and table.find(linked)) or table.find("respondent") or RESPONSE
        )
        names = column_names(table, self.columns, replace(self.options, respondent=ids, rename=rename))
        return names | {RESPONSE: RESPONSE}

    def rows(self) -> list[tuple[int, Row]]:
        return list(table_rows(self.responses.table, self.names, self.columns.numeric))

    def read(self, row: Row, place: str, set_apart: str | None) -> None:
        if set_apart:
            if set_apart == "unfinished" and self._left_at_the_end(row):
                self._remark("Set apart as unfinished, although they reached the last page", row[RESPONSE])
            self.reading.set_apart[set_apart] += 1
            return
        if row.get(VISIT) == "":
            raise InputError(
                f'the column "{VISIT}" is empty, so the questions were never shown. Check that the '
                "survey may run JavaScript and that its fields are all there."
            )
        visit = unpack(Visit, VISIT, row[VISIT]) if VISIT in row else None
        if visit and visit.kind != "live":
            self.reading.set_apart[visit.kind] += 1
        else:
            self.reading.submissions.append(self._submission(row, place, visit))

    def _left_at_the_end(self, row: Row) -> bool:
        last = log_of(self.study.questions[-1])
        return bool(row.get(END)) or "%22done%22:true" in row.get(last, "")

    def _remark(self, note: str, respondent: str) -> None:
        self.remarks.setdefault(note, []).append(respondent)

    def _submission(self, row: Row, place: str, visit: Visit | None) -> Submission:
        row["arm"] = self.options.rename.get(row.get("arm", ""), row.get("arm", ""))
        self.responses.decode(row)
        logs = {
            page.id: unpack(Log, log_of(page), row[log_of(page)])
            for page in self.study.questions
            if row.get(log_of(page), "").casefold() not in BLANKS
        }
        for question in self.lists:
            row |= zip(question.columns(), cell_weights(question, row[question.id]), strict=True)
        for id in self.columns.checks:
            if row.get(id) in ("passed", "failed"):
                row[f"{id}_passed"] = str(row[id] == "passed")
                row[f"{id}_attempts"] = str(max(logs[id].attempts, 1)) if id in logs else ""
        given = self.columns.submission(row, place)
        given.covariates = {
            name: text
            for name, text in given.covariates.items()
            if name not in (*self.fields, "arm") and not name.startswith("(")
        }
        given.partial, given.by_hand = self.options.partial, self.by_hand
        self._identify(given, row, visit, logs)
        for page in self.study.questions:
            if page.id in logs:
                self._add_log(given, page, logs[page.id])
            elif log_of(page) in row:
                self._require_unseen(given, page, row, visit)
            elif name := self.responses.inputs(page):
                given.inputs[page.id] = name
        self._add_originals(given, row)
        return given

    def _identify(self, given: Submission, row: Row, visit: Visit | None, logs: Mapping[str, Log]) -> None:
        # With only some of the questions in a survey, one person's rows may come from several surveys.
        given.id = "" if self.options.partial else visit.id if visit else row[RESPONSE]
        if not self.options.respondent and (not given.respondent or self.names["respondent"] == RESPONSE):
            given.respondent = (visit and visit.respondent) or row[RESPONSE]
            if self.study.recruitment.link == "panel" and given.respondent == row[RESPONSE]:
                self._remark("These came without the panel's id, and keep the response's", given.respondent)
        arms = {log.arm for log in logs.values() if log.arm is not None}
        arms |= {visit.arm} if visit else {given.arm} - {""}
        if len({arm.casefold() for arm in arms}) > 1:
            raise InputError(f"its pages were shown in different arms: {listed(sorted(arms))}. Leave it out.")
        given.arm = min(arms, default="")
        given.language = next((log.language for log in logs.values() if log.language), given.language)
        if visit is None:
            return
        given.language, given.order = visit.language, visit.order.split(",")
        given.secret, given.nonce = visit.secret, visit.nonce
        given.started_at = given.started_at or visit.started / 1000
        if not self.study.digest.startswith(visit.study):
            self._remark("These answered an export of another version of the study file", given.respondent)
        if row.get(END):
            end = unpack(End, END, row[END])
            given.finished_at, given.shown_total = given.finished_at or end.at / 1000, end.total

    def _add_log(self, given: Submission, page: Question, log: Log) -> None:
        if not page.takes_answer:
            return
        given.seconds[page.id] = log.ms / 1000
        given.edits += [Edit(page.id, str(number), *rest) for number, *rest in log.edits]  # type: ignore[arg-type]
        if log.made > len(log.edits):
            given.covariates[f"{page.id}_path"] = f"thinned to {len(log.edits)} of {log.made} edits"
            self._remark(
                f'The path to "{page.id}" was thinned to fit, as {page.id}_path shows', given.respondent
            )
        if isinstance(page, Scored) and log.input in choices(type(page), "input"):
            if log.input != getattr(self.study.question(page.id, given.arm), "input", None):
                given.inputs[page.id] = log.input
        if page.missing_state(given.answers.get(page.id)) is not State.SKIPPED:
            return
        if log.state is State.ANSWERED:
            raise InputError(f'"{page.id}" was answered, but its column is empty. Export the data again.')
        given.states[page.id] = log.state
        if log.state is State.INCOMPLETE and log.edits and isinstance(page, Drawn):
            given.answers[page.id] = log.edits[-1][4]

    def _require_unseen(self, given: Submission, page: Question, row: Row, visit: Visit | None) -> None:
        """A page without a log was never shown, which only an arm or an early end explains."""
        if row.get(page.id, "").casefold() not in BLANKS:
            return
        given.answers.pop(page.id, None)
        due = given.arm in self.study.arm_ids and any(p.id == page.id for p in self.study.pages(given.arm))
        if visit and due and given.ending == "finished" and (page.takes_answer or isinstance(page, Check)):
            raise InputError(
                f'it has no record of "{page.id}". Check that the survey still shows that question, and '
                f'has the fields "{page.id}" and "{log_of(page)}".'
            )

    def _add_originals(self, given: Submission, row: Row) -> None:
        for question in self.lists:
            if question.id in self.original:
                given.inputs[question.id] = "click-and-drag"
            if history := row.get(f"(history {question.id})"):
                try:
                    given.edits += list(history_edits(question, history))
                except InputError as error:
                    self._remark(f"The answer was kept without its path where {error}", given.respondent)
