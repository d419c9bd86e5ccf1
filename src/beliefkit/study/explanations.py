"""What respondents are told about payment, generated from the rules."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from beliefkit.study.wording import Words

if TYPE_CHECKING:
    from beliefkit.study.study import Study


@dataclass(frozen=True)
class QuizItem:
    """One item of a check. `right` is the position of the right option, from 0."""

    text: str
    options: tuple[str, ...]
    right: int
    feedback: str


def comprehension_items(study: "Study", arm: str, words: Words) -> list[QuizItem]:
    """Items in which the respondent works out a payment."""
    raise NotImplementedError
