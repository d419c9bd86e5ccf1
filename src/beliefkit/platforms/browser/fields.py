"""The fields in which a browser keeps a response. `web/src/platforms/records.ts` writes what is read here."""

import json
from typing import Annotated, Any, Literal, TypeVar
from urllib.parse import quote, unquote

from pydantic import BaseModel, Field, JsonValue, ValidationError

from beliefkit.errors import InputError, quoted
from beliefkit.study import Study
from beliefkit.study.questions import Question, State

VISIT, END = "beliefkit", "beliefkit_end"

Milliseconds = Annotated[int, Field(ge=0, le=2**31 - 1)]
Moment = Annotated[float, Field(ge=0, le=1e13)]
"""Milliseconds since 1970, by the respondent's clock."""
Word = Annotated[str, Field(max_length=40, pattern=r"^[\w -]*$")]
Weights = Annotated[list[Annotated[float, Field(ge=0, le=1e15)]], Field(max_length=200)]


class Visit(BaseModel):
    """What is settled before the first answer."""

    v: Literal[1]
    id: Word
    study: Word
    """The start of the study file's fingerprint."""
    respondent: str
    kind: Literal["live", "preview", "simulated"]
    arm: str
    language: str
    order: str
    secret: str
    nonce: str
    started: Moment


class Log(BaseModel):
    """What happened on one page. Each edit is its number, action, device, time, weights and state."""

    state: State
    done: bool = False
    arm: str | None = None
    language: str | None = None
    input: str | None = None
    ms: Milliseconds = 0
    attempts: int = Field(0, ge=0, le=10)
    made: int = Field(0, ge=0)
    """How many edits there were, before any thinning."""
    edits: list[tuple[int, Word, Word, Milliseconds, int | Weights | None, JsonValue]] = []


class End(BaseModel):
    """The last page: when it was reached, and the total that it showed."""

    at: Moment
    total: str | None = None


Record = TypeVar("Record", bound=BaseModel)


def log_of(question: Question | str) -> str:
    """The field that holds a page's log."""
    return f"{question if isinstance(question, str) else question.id}_log"


def field_names(study: Study) -> list[str]:
    """Every field of a response."""
    return [VISIT, *(name for page in study.questions for name in (page.id, log_of(page))), END]


def pack(record: Any) -> str:
    """JSON without braces, quotes or markup, which Qualtrics and LimeSurvey would read as their own."""
    return quote(json.dumps(record, ensure_ascii=False, separators=(",", ":")), safe=",:[]")


def unpack(kind: type[Record], field: str, cell: str) -> Record:
    """The record in a cell."""
    try:
        return kind.model_validate_json(unquote(cell))
    except ValidationError:
        raise InputError(
            f"the column {quoted(field)} holds {quoted(cell)}, which was cut off or altered. "
            "Export the data again, and import the file without saving it from a spreadsheet."
        ) from None
