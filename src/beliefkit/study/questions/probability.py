"""What questions that are answered with one step of a scale have in common."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from typing import Any, ClassVar, Literal

from pydantic import Field

from beliefkit.core.devices import Bet
from beliefkit.core.numbers import exact, whole
from beliefkit.core.rules import EVENT_RULES, EventRule
from beliefkit.errors import InputError, quoted
from beliefkit.study.fields import Text
from beliefkit.study.questions.base import Widget
from beliefkit.study.questions.belief import Belief
from beliefkit.study.wording import Words


@cache
def _faces(rule: str, scale: int) -> int:
    return EVENT_RULES[rule].faces(scale)


class Probability(Belief):
    """Keys of the questions whose report is a whole number from 0 to `scale`."""

    fixed_keys: ClassVar[tuple[str, ...]] = (*Belief.fixed_keys, "scale")

    input: Literal["buttons", "wheel", "beans", "slider", "number"] = "buttons"
    """How the report is entered."""
    scale: int = Field(10, ge=2, le=1000)
    """Reports run from 0 to this number."""
    start: int | None = Field(None, ge=0)
    """Where the input starts. It is no answer until the respondent changes or confirms it."""
    yes_label: Text | None = None
    """The name of the high end, such as "Rain"."""
    no_label: Text | None = None
    """The name of the low end."""

    @property
    def steps(self) -> int:
        return self.scale

    @property
    def event_rule(self) -> EventRule:
        """The rule of a paid question."""
        return EVENT_RULES[self.rule]

    @property
    def is_cash(self) -> bool:
        return self.is_paid and self.event_rule.cash

    @property
    def plays_with_two_dice(self) -> bool:
        return self.event_rule.two_dice

    @property
    def exact_faces(self) -> int:
        return _faces(self.rule, self.scale)

    def mistakes(self) -> Iterator[str]:
        yield from super().mistakes()
        if self.start is not None and self.start > self.scale:
            yield f"start = {self.start} is off the scale. Use 0 to {self.scale}."

    def read_answer(self, entered: Any) -> int:
        if isinstance(entered, str) and entered.strip().endswith("%"):
            report = exact(entered.strip()[:-1]) * self.scale / 100
            if report.denominator != 1 or not 0 <= report <= self.scale:
                raise InputError(f"{quoted(entered)} is not a step of the scale from 0 to {self.scale}.")
            return int(report)
        return whole(entered, 0, self.scale)

    def tidy(self, value: Any) -> dict[str, object]:
        return {"report": value, "scale": self.scale, "probability": value / self.scale}

    def event_bet(self, report: int, happened: bool) -> Bet:
        """The bet on one event."""
        probability = Fraction(report, self.scale)
        return Bet(self.event_rule.chance(probability, happened), (probability, happened))

    def widget(self, words: Words) -> Widget:
        ends = {
            "yes-label": words.text(self.yes_label) or None,
            "no-label": words.text(self.no_label) or None,
        }
        return self._widget("belief-probability", words, {"scale": self.scale, "start": self.start, **ends})
