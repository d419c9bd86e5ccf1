"""`rate`: a belief about other people, such as how many of 10 neighbours do something."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any, ClassVar, Literal, Self

from pydantic import Field

from beliefkit.core.devices import Bet
from beliefkit.core.numbers import exact, plain, whole
from beliefkit.core.outcomes import Outcome
from beliefkit.core.rules.events import squared_distance_chance
from beliefkit.errors import InputError, quoted
from beliefkit.study.questions.belief import Pick
from beliefkit.study.questions.probability import Probability
from beliefkit.study.sections import Payment
from beliefkit.study.simulated import SimulatedAnswer, SimulatedPerson
from beliefkit.study.wording import Words

LARGEST_GROUP = 10**9


class Rate(Probability):
    """How many of `scale` people do something, scored against a known rate or the other respondents."""

    fixed_keys: ClassVar[tuple[str, ...]] = (
        *Probability.fixed_keys,
        *("about", "counts", "group_by", "min_group", "against"),
    )

    type: Literal["rate"]
    rule: Literal["binarized", "quadratic-cash", "unpaid"] = "binarized"
    """How the report is paid."""
    about: str | None = None
    """The question of this study whose answers give the rate. Each respondent is left out of their own rate."""
    counts: str | int | float | list[str | int | float] | None = None
    """The answer to `about` that is counted, or a list of them."""
    group_by: str | None = None
    """A question, an imported column or "arm". Respondents are compared with those who share its value."""
    min_group: int = Field(3, ge=1)
    """With fewer other members than this, the question is void for the respondent."""
    against: Literal["rate", "member"] = "rate"
    """Score against the rate, or against one member drawn at random. Physical draws always use a member."""

    @property
    def counted(self) -> list[str | int | float]:
        """The answers to `about` that count."""
        return self.counts if isinstance(self.counts, list) else [] if self.counts is None else [self.counts]

    def under(self, payment: Payment | None) -> Self:
        question = super().under(payment)
        by_hand = payment is not None and payment.is_physical and not question.is_cash
        return question.model_copy(update={"against": "member"}) if by_hand else question

    def mistakes(self) -> Iterator[str]:
        yield from super().mistakes()
        if self.about and not self.counted:
            yield f'about = "{self.about}" needs the answer to count, such as counts = "Yes".'
        if self.about and (self.outcome is not None or self.own_outcome):
            yield "about and outcome or own_outcome each say where the rate comes from. Keep one."
        if not self.about and (self.counted or self.group_by):
            yield 'counts and group_by need the question whose answers are counted. Add about = "ID".'

    def _outcome(self, given: object, nearest: bool) -> Outcome:
        text = str(given).strip()
        if "/" in text:
            count, _, size = text.partition("/")
            of = whole(size, 1, LARGEST_GROUP)
            return Outcome(whole(count, 0, of), text, of)
        of = 100 if text.endswith("%") else self.scale
        number = exact(text.removesuffix("%"))
        if 0 < number < 1 and not text.endswith("%"):
            raise InputError(
                f"{quoted(given)} could be a share or a number out of {of}. "
                f"Write {plain(number * 100)}% or {plain(number * 100 / of)}%."
            )
        if not 0 <= number <= of or number.denominator * of > LARGEST_GROUP:
            raise InputError(f"{quoted(given)} is not a rate. Write 0 to {self.scale}, 37% or 22/60.")
        shown = text if text.endswith("%") else f"{plain(number)}/{of}"
        return Outcome(number.numerator, shown, number.denominator * of)

    def first_draws(self) -> dict[str, int]:
        known = self.known_outcome
        return {"member": known.of if known and known.of else LARGEST_GROUP}

    def chance(self, value: Any, outcome: Outcome) -> Fraction:
        rate = Fraction(outcome.value or 0, outcome.of or 1)
        if self.against == "member":
            return (
                rate * self.event_bet(value, True).chance + (1 - rate) * self.event_bet(value, False).chance
            )
        return squared_distance_chance(Fraction(value, self.scale), rate)

    def bet(self, value: Any, outcome: Outcome, pick: Pick, *, by_hand: bool) -> Bet:
        if self.against == "rate" and (self.is_cash or not by_hand):
            return Bet(self.chance(value, outcome))
        # Members who count are numbered first, so a member's number tells the result but not who they are.
        return self.event_bet(value, pick("member", outcome.of or 1) <= (outcome.value or 0))

    def _wording(self, words: Words) -> dict[str, str]:
        return super()._wording(words) | words.area("rates")

    def simulate(self, person: SimulatedPerson) -> SimulatedAnswer:
        belief = person.probability(self.id)
        members = sum(person.random.random() < belief for _ in range(self.scale))
        return SimulatedAnswer(person.report(belief, self.scale, None), outcome=members)
