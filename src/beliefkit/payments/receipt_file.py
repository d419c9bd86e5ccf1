"""Read a receipt, and rebuild from it the study and the respondent that it speaks of."""

import json
from os import PathLike
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from beliefkit.core.outcomes import Outcome
from beliefkit.core.shares import SHARES
from beliefkit.errors import InputError, quoted
from beliefkit.payments.lottery import device_of
from beliefkit.payments.receipts import RECEIPT_FORMAT, RECEIPT_VERSION
from beliefkit.payments.terms import Json
from beliefkit.store.records import Answer, Resolution, Respondent
from beliefkit.study import NO_ARM, Study
from beliefkit.study.load import check_source
from beliefkit.study.questions import Belief, Drawn, Probability, Rate, Scored, State

LARGEST_RECEIPT = 5_000_000
Whole = Annotated[int, Field(ge=0, le=2**53)]
Short = Annotated[str, Field(max_length=1000)]


class _Part(BaseModel):
    model_config = ConfigDict(strict=True, defer_build=True)


class _Question(_Part):
    id: Short
    type: Short
    rule: Short
    prize: Short
    scale: Whole | None = None
    against: Short | None = None
    own_outcome: bool | None = None
    urn: list[Whole] = []
    bins: Whole | None = None
    balls: Whole | None = None
    beans: Whole | None = None
    target: list[Whole] = []
    raw: bool = False

    def keys(self) -> dict[str, Any]:
        """The question as a study file would give it."""
        keys = self.model_dump(include={"id", "type", "rule", "prize", "scale", "against", "own_outcome"})
        keys |= {"text": self.id, "input": self.balls and "balls", "balls": self.balls or self.beans}
        if self.type == "mimic":
            return keys | {
                "target": [share / SHARES for share in self.target],
                "heights": "raw" if self.raw else None,
            }
        if self.type == "distribution":
            return keys | {"edges": f"0:{self.bins}:1", "urn": self.urn or None}
        return keys | dict(zip(("urn.yes", "urn.no"), self.urn, strict=False))


class _Terms(_Part):
    currency: Short
    fee: Short
    pay: Short
    draw: Short
    faces: Whole | None
    lowest_face: Whole
    if_void: Short
    questions: list[_Question] = Field(max_length=500)


class _Outcome(_Part):
    value: Whole | None
    of: Whole | None
    text: Short


class _Record(_Part):
    secret: Short
    nonce: Short
    answers: dict[str, Whole | list[Whole] | None]
    outcomes: dict[str, _Outcome]
    by_hand: bool
    draws: dict[str, Whole | Short]
    unpaid: bool


class _Receipt(_Part):
    study: str
    respondent: Short
    commitment: Short
    terms: _Terms
    record: _Record
    payment: dict[str, Any]


def read_receipt(path: str | PathLike[str]) -> Json:
    """A receipt's JSON, in any encoding that an editor saves."""
    file = Path(path)
    if file.stat().st_size > LARGEST_RECEIPT:
        raise InputError(f"{file.name} is over {LARGEST_RECEIPT // 10**6} MB, too large for a receipt.")
    try:
        found = json.loads(file.read_bytes())
    except (ValueError, RecursionError):
        found = None
    if not isinstance(found, dict):
        raise InputError(
            f"{file.name} is not a receipt, or was cut off. Download it again from the respondent's link."
        )
    return found


def rebuilt(receipt: Json) -> tuple[Study, Respondent]:
    """The smallest study with the receipt's terms, and its respondent, so that `settle` can pay them again."""
    if receipt.get("format") != RECEIPT_FORMAT:
        raise InputError("this is not a beliefkit receipt. Download it from the respondent's link.")
    if receipt.get("version") != RECEIPT_VERSION:
        raise InputError(
            f"the receipt has version {quoted(receipt.get('version'))}, and this beliefkit reads "
            f"version {RECEIPT_VERSION}. Upgrade beliefkit."
        )
    try:
        read = _Receipt.model_validate(receipt)
    except ValidationError as error:
        first = error.errors()[0]
        raise _damaged(".".join(map(str, first["loc"][:3])), first["msg"]) from None
    study, record = _study(read.terms), read.record
    pages = [] if record.unpaid else [question.id for question in read.terms.questions]
    respondent = Respondent(read.respondent, NO_ARM, "en", pages, record.secret, nonce=record.nonce)
    respondent.ending, respondent.by_hand, respondent.draws = "finished", record.by_hand, dict(record.draws)
    if record.draws.get("paid_question") not in (None, *(question.id for question in read.terms.questions)):
        raise _damaged("record.draws.paid_question", "it is not a paid question")
    for question in study.paid_questions(NO_ARM):
        if (answer := record.answers.get(question.id)) is not None:
            respondent.answers[question.id] = Answer(State.ANSWERED, _answer(question, answer))
        if isinstance(question, Belief):
            _check_draws(question, study, respondent)
            if outcome := record.outcomes.get(question.id):
                respondent.outcomes[question.id] = Resolution(_outcome(question, outcome))
    return study, respondent


def _damaged(place: str, fault: str) -> InputError:
    return InputError(f"the receipt is damaged at {place}: {fault.rstrip('.')}. Download it again.")


def _study(terms: _Terms) -> Study:
    def table(heading: str, keys: dict[str, Any]) -> list[str]:
        return [
            heading,
            *(f"{key} = {json.dumps(value)}" for key, value in keys.items() if value is not None),
        ]

    # A study needs a page, and a respondent may have had no paid one.
    pages = [question.keys() for question in terms.questions] or [
        {"id": "page", "type": "instructions", "text": "-"}
    ]
    lines = ['title = "Receipt"', *table("[payment]", terms.model_dump(exclude={"questions"}))]
    lines += [line for keys in pages for line in table("[[question]]", keys)]
    found = check_source("\n".join(lines), Path("receipt"))
    if found.study is None:
        raise _damaged("terms", str(found.errors[0]))
    return found.study


def _answer(question: Scored, answer: int | list[int]) -> int | list[int]:
    if isinstance(question, Probability) and isinstance(answer, int) and answer <= question.scale:
        return answer
    if (
        isinstance(question, Drawn)
        and isinstance(answer, list)
        and len(answer) == len(question.bins)
        and any(answer)
    ):
        return answer
    raise _damaged(f"record.answers.{question.id}", f"{quoted(answer)} is no answer to that question")


def _outcome(question: Belief, outcome: _Outcome) -> Outcome:
    highest = len(question.bins) - 1 if isinstance(question, Drawn) else 1
    if (outcome.value or 0) > ((outcome.of or 1) if isinstance(question, Rate) else highest):
        raise _damaged(f"record.outcomes.{question.id}", f"{outcome.value} is no outcome of that question")
    return Outcome(outcome.value, outcome.text, outcome.of)


def _check_draws(question: Belief, study: Study, respondent: Respondent) -> None:
    def check(name: str, lowest: int, highest: int) -> None:
        number = respondent.draws.get(f"{question.id}_{name}", lowest)
        if not isinstance(number, int) or not lowest <= number <= highest:
            fault = f"a draw from {lowest} to {highest:,} cannot give {quoted(number)}"
            raise _damaged(f"record.draws.{question.id}_{name}", fault)

    assert study.payment is not None
    for name, faces in (question.first_draws() | {"faces": 2**53}).items():
        check(name, 1, faces)
    device = device_of(question, study.payment, respondent)
    for name in device.throws:
        check(name, device.lowest, device.highest)
