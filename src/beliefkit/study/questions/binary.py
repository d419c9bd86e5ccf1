"""`binary`: the probability of an event."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any, Literal

from pydantic import Field

from beliefkit.core.devices import Bet
from beliefkit.core.outcomes import Outcome
from beliefkit.study.fields import Section, yes_or_no
from beliefkit.study.questions.belief import Pick
from beliefkit.study.questions.probability import Probability
from beliefkit.study.simulated import SimulatedAnswer, SimulatedPerson

YES, NO = Outcome(1, "yes"), Outcome(0, "no")


class Urn(Section):
    """The make-up of an urn. The balls for the event are numbered first."""

    yes: int = Field(ge=0, le=10_000)
    no: int = Field(ge=0, le=10_000)


class Binary(Probability):
    """The probability that an event happens."""

    type: Literal["binary"]
    rule: Literal[
        "binarized", "quadratic-cash", "matching", "unpaid", "field-guide-squared", "field-guide-linear"
    ] = "binarized"
    """How the report is paid. The field guide's two formulas are not truthful."""
    urn: Urn | None = None
    """A constructed outcome: one ball is drawn for each respondent from `{ yes = 3, no = 7 }`."""

    @property
    def urn_balls(self) -> tuple[tuple[Outcome, int], ...]:
        return ((YES, self.urn.yes), (NO, self.urn.no)) if self.urn else ()

    @property
    def urn_chance(self) -> float | None:
        """The known chance of the event, where it comes from an urn."""
        return self.urn.yes / (self.urn.yes + self.urn.no) if self.urn else None

    def mistakes(self) -> Iterator[str]:
        yield from super().mistakes()
        if self.urn and not self.urn.yes + self.urn.no:
            yield "the urn is empty. Put balls in it, such as { yes = 3, no = 7 }."

    def _outcome(self, given: object, nearest: bool) -> Outcome:
        return YES if yes_or_no(given) else NO

    def chance(self, value: Any, outcome: Outcome) -> Fraction:
        return self.event_bet(value, bool(outcome.value)).chance

    def bet(self, value: Any, outcome: Outcome, pick: Pick, *, by_hand: bool) -> Bet:
        return self.event_bet(value, bool(outcome.value))

    def tidy(self, value: Any) -> dict[str, object]:
        return super().tidy(value) | {"urn_chance": self.urn_chance}

    def simulate(self, person: SimulatedPerson) -> SimulatedAnswer:
        belief = person.probability(self.id) if self.urn_chance is None else self.urn_chance
        report = person.report(belief, self.scale, self.event_rule if self.is_paid else None)
        return SimulatedAnswer(report, outcome=person.random.random() < belief)
