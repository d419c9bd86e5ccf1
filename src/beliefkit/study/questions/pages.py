"""Pages that are read rather than answered, and the consent page."""

from typing import Any, ClassVar, Literal

from beliefkit.study.fields import Text, yes_or_no
from beliefkit.study.questions.base import Question
from beliefkit.study.simulated import SimulatedAnswer, SimulatedPerson


class Instructions(Question):
    """A page of text."""

    takes_answer: ClassVar[bool] = False

    type: Literal["instructions"]


class Incentives(Question):
    """The explanation of payment, generated from the rules. A paid study gets one even if you place none."""

    takes_answer: ClassVar[bool] = False

    type: Literal["incentives"]
    text: Text = ""
    """Your own words, above the generated ones."""


class Consent(Question):
    """A page to agree to. Declining ends the study."""

    type: Literal["consent"]
    required: Literal[True] = True

    def read_answer(self, entered: Any) -> int:
        return int(yes_or_no(entered))

    def simulate(self, person: SimulatedPerson) -> SimulatedAnswer:
        return SimulatedAnswer(1)
