"""`distribution`: probabilities over bins or named categories."""

import json
from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, PlainValidator

from beliefkit.core.bins import Bins
from beliefkit.core.devices import Bet
from beliefkit.core.draws import DIGITAL_FACES
from beliefkit.core.numbers import exact, plain
from beliefkit.core.outcomes import Outcome
from beliefkit.core.rules import DISTRIBUTION_RULES, EVENT_RULES, DistributionRule
from beliefkit.errors import InputError, quoted
from beliefkit.study.fields import Finite, Options, Text, find_option
from beliefkit.study.questions.base import Widget
from beliefkit.study.questions.belief import Belief, Pick
from beliefkit.study.questions.drawn import FIELD_BEANS, Drawn
from beliefkit.study.sections import Payment
from beliefkit.study.simulated import SimulatedAnswer, SimulatedPerson
from beliefkit.study.wording import Words

CATEGORY_INPUTS = ("sliders", "text", "balls")


def _valid_edges(edges: object) -> str | list[float | str]:
    if not isinstance(edges, str | list):
        raise InputError(f'{quoted(edges)} must be a list such as [0, 5, 10], or a range such as "0:10:5".')
    Bins.from_edges(edges)
    return edges


Edges = Annotated[
    str | list[float | str], PlainValidator(_valid_edges, json_schema_input_type=str | list[float | str])
]


class Distribution(Drawn, Belief):
    """A whole distribution, over numeric bins or named categories."""

    fixed_keys: ClassVar[tuple[str, ...]] = (*Belief.fixed_keys, "bin_meaning", "paid_beans")

    type: Literal["distribution"]
    rule: Literal["quadratic", "ranked", "spherical", "unpaid"] = "quadratic"
    """How the distribution is paid. All three rules are binarized."""
    edges: Edges | None = None
    """The bins' edges, such as `[-inf, 0, 5, inf]` or `"60:122:2"` (first edge, last edge, step)."""
    categories: Options | None = None
    """Named categories, in place of edges."""
    labels: list[Text] | None = None
    """Your own name for each numeric bin."""
    values: list[Finite] | None = None
    """What each bin counts as in a mean. Default: its midpoint."""
    unit: Text | None = None
    """The unit of the axis, such as "°F"."""
    urn: list[Annotated[int, Field(ge=0, le=10_000)]] | None = None
    """A constructed outcome: the number of balls for each bin, of which one is drawn for each respondent."""

    @cached_property
    def bins(self) -> Bins:
        if self.edges is not None:
            return Bins.from_edges(self.edges, self.values)
        return Bins.from_categories([option.value for option in self.categories or []], self.values)

    @property
    def bin_meaning(self) -> tuple[object, ...]:
        return self.bins.edges or self.bins.labels

    @property
    def paid_beans(self) -> int | None:
        return self.balls if self.is_paid else None

    @property
    def steps(self) -> int:
        return self.beans

    @property
    def distribution_rule(self) -> DistributionRule:
        """The rule of a paid question."""
        return DISTRIBUTION_RULES[self.rule]

    @property
    def plays_with_two_dice(self) -> bool:
        return self.distribution_rule.ordered

    @property
    def exact_faces(self) -> int:
        return DIGITAL_FACES if self.distribution_rule.digital_only else super().exact_faces

    @property
    def urn_balls(self) -> tuple[tuple[Outcome, int], ...]:
        pairs = zip(self.bins.labels, self.urn or [], strict=False)
        return tuple((Outcome(index, label), balls) for index, (label, balls) in enumerate(pairs))

    def under(self, payment: Payment | None) -> Self:
        question = super().under(payment)
        if payment is not None and payment.is_physical and question.is_paid:
            return question.model_copy(update={"input": "balls", "balls": self.balls or FIELD_BEANS})
        if self.categories and "input" not in self.model_fields_set:
            return question.model_copy(update={"input": "sliders"})
        return question

    def mistakes(self) -> Iterator[str]:
        if (self.edges is None) == (self.categories is None):
            yield 'give either edges, such as [0, 5, 10], or categories, such as ["Maize", "Beans"].'
            return
        count = len(self.categories or Bins.from_edges(self.edges or []))
        lists = {"labels": self.labels, "values": self.values, "urn": self.urn}
        wrong = {key: len(items) for key, items in lists.items() if items is not None and len(items) != count}
        for key, length in wrong.items():
            yield f"{key} has {length} entries for {count} bins. Give one per bin."
        if "values" not in wrong:
            yield from super().mistakes()
        if self.urn is not None and not any(self.urn):
            yield "the urn is empty. Give at least one bin a ball."
        if self.categories and "input" in self.model_fields_set and self.input not in CATEGORY_INPUTS:
            yield f'input = "{self.input}" needs edges. For categories use "sliders", "text" or "balls".'

    def bin_labels(self, words: Words) -> list[str]:
        """The bins' names as the respondent reads them."""
        if own := self.labels or [option.label for option in self.categories or []]:
            return [words.text(label) for label in own]
        return [label.replace(" to ", " – ") for label in self.bins.labels]

    def _outcome(self, given: object, nearest: bool) -> Outcome:
        if self.categories:
            index = find_option(self.categories, given)
            return Outcome(index, self.bins.labels[index])
        if self.unit == "%":
            given = str(given).strip().removesuffix("%")
        return Outcome(self.bins.index(given, nearest=nearest), plain(exact(given)))

    @property
    def known_outcome(self) -> Outcome | None:
        edges = self.bins.edges
        if edges and isinstance(self.outcome, int | float) and edges[0] <= self.outcome <= edges[-1]:
            return self._outcome(
                self.outcome, nearest=True
            )  # In the study file, a 99 is no code for "missing".
        return super().known_outcome

    def outcome_number(self, outcome: Outcome) -> float | None:
        return None if self.categories or self.urn else float(outcome.text)

    def first_draws(self) -> dict[str, int]:
        by_edge = self.is_paid and self.distribution_rule.ordered
        return super().first_draws() | ({"edge": len(self.bins) - 1} if by_edge else {})

    def chance(self, value: Any, outcome: Outcome) -> Fraction:
        assert outcome.value is not None
        return self.distribution_rule.chance(value, outcome.value)

    def bet(self, value: Any, outcome: Outcome, pick: Pick, *, by_hand: bool) -> Bet:
        if not (by_hand and self.distribution_rule.ordered):
            return Bet(self.chance(value, outcome))
        # The ranked rule is the binarized rule on "below this edge", for an inner edge drawn at random.
        assert outcome.value is not None
        edge = pick("edge", len(self.bins) - 1)
        report, happened = Fraction(sum(value[:edge]), sum(value)), outcome.value < edge
        return Bet(EVENT_RULES["binarized"].chance(report, happened), (report, happened))

    def widget(self, words: Words) -> Widget:
        names = json.dumps(self.bin_labels(words), ensure_ascii=False)
        bins: dict[str, object] = {"categories": names}
        if self.bins.edges:
            bins = {"edges": ",".join(map(plain, self.bins.edges)), "labels": names if self.labels else None}
        bins["unit"] = words.text(self.unit) or None
        return self._widget("belief-distribution", words, bins | self._drawing_attributes())

    def simulate(self, person: SimulatedPerson) -> SimulatedAnswer:
        # Questions on the same bins share a centre, so a simulated second belief shows no made-up shift.
        belief = list(map(float, self.urn or person.heights(str(self.bin_meaning), len(self.bins))))
        [index] = person.random.choices(range(len(belief)), belief)
        edges = self.bins.closed_edges
        outcome = (edges[index] + edges[index + 1]) / 2 if edges else self.bins.labels[index]
        return SimulatedAnswer(self._as_entered(person.drawing(belief)), outcome=outcome)
