"""`mimic`: copy a target distribution, for cash in proportion to accuracy."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from typing import Annotated, Any, ClassVar, Literal
from zlib import crc32

from pydantic import Field

from beliefkit.core.bins import MOST_BINS, Bins
from beliefkit.core.mimic import Shape, accuracy, handles_start, make_target
from beliefkit.core.numbers import exact, plain
from beliefkit.core.outcomes import Outcome
from beliefkit.core.shares import SHARES, to_shares
from beliefkit.study.fields import Finite
from beliefkit.study.questions.base import Widget
from beliefkit.study.questions.drawn import Drawn
from beliefkit.study.simulated import SimulatedAnswer, SimulatedPerson
from beliefkit.study.wording import Words

TARGET_SLACK = 0.02
"""How far a target may be from totalling 1. Published targets, typed to three places, miss by up to 0.01."""


class Mimic(Drawn):
    """Copy the target shown beside the input. Accuracy is 100 × (1 − Σ|elicited − target|), at least 0."""

    fixed_keys: ClassVar[tuple[str, ...]] = (*Drawn.fixed_keys, "target_shares", "heights")

    type: Literal["mimic"]
    rule: Literal["accuracy", "unpaid"] = "accuracy"
    """`accuracy` pays the prize times the accuracy, in cash."""
    target: (
        Annotated[list[Annotated[Finite, Field(ge=0)]], Field(min_length=2, max_length=MOST_BINS)] | None
    ) = None
    """The probabilities to copy."""
    shape: Shape | None = None
    """The shape of a generated target, or the label of a given one."""
    size: int | None = Field(None, ge=2, le=MOST_BINS)
    """The number of bins of a generated target."""
    seed: int | None = None
    """Gives another generated target of the same shape. Default: one that follows from the id."""
    heights: Literal["normalised", "raw"] = "normalised"
    """Whether the drawing is scaled to total 1 before it is compared. The original experiment used `raw`."""

    @cached_property
    def target_heights(self) -> list[float]:
        """The target as given or generated."""
        seed = crc32(self.id.encode()) if self.seed is None else self.seed
        return self.target or make_target(self.shape or "symmetric", self.size or 2, seed)

    @cached_property
    def target_shares(self) -> list[int]:
        """The target in millionths."""
        return self._millionths([exact(height) for height in self.target_heights])

    @cached_property
    def bins(self) -> Bins:
        return Bins.from_edges(range(len(self.target_heights) + 1))

    @property
    def is_cash(self) -> bool:
        return True

    @property
    def known_outcome(self) -> Outcome:
        return Outcome(0, "target")

    def mistakes(self) -> Iterator[str]:
        if (self.target is None) == (self.size is None) or not (self.target or self.shape):
            yield 'give either a target, such as [0.2, 0.5, 0.3], or a shape and size, such as "bimodal" and 15.'
            return
        if abs(sum(self.target_heights) - 1) > TARGET_SLACK:
            yield f"target adds up to {sum(self.target_heights):.6g}. Give probabilities that add up to 1."
        yield from super().mistakes()

    def _millionths(self, heights: list[Fraction]) -> list[int]:
        if self.heights == "raw" or not any(heights):
            return [int(height * SHARES + Fraction(1, 2)) for height in heights]
        return to_shares(heights)

    def read_answer(self, entered: Any) -> list[int]:
        """Millionths, whatever the input. A copy with balls still to place is an answer, worth what it shows."""
        weights = self.weights(entered)
        if self.input != "balls":
            super().read_answer(entered)
        elif not (0 < sum(weights) < self.beans and all(balls.denominator == 1 for balls in weights)):
            weights = [Fraction(balls) for balls in super().read_answer(entered)]
        return self._elicited(weights)

    def _elicited(self, weights: list[Fraction]) -> list[int]:
        if self.input != "balls":
            return self._millionths(weights)
        if sum(weights) == self.beans:
            return to_shares(weights)
        return [int(balls * SHARES / self.beans) for balls in weights]

    def accuracy(self, value: list[int]) -> Fraction:
        """The accuracy, from 0 to 1, of a stored answer."""
        return accuracy(value, self.target_shares)

    def draft_accuracy(self, entered: Any) -> Fraction:
        """The accuracy of a drawing in progress. Balls that are not yet placed count for nothing."""
        return self.accuracy(self._elicited(self.weights(entered)))

    def chance(self, value: Any, outcome: Outcome) -> Fraction:
        return self.accuracy(value)

    @property
    def conditions(self) -> dict[str, object]:
        count = len(self.bins)
        start = self.start or (handles_start(count) if self.input == "handles" else [0] * count)
        return super().conditions | {
            "shape": self.shape,
            "heights": self.heights,
            "start_accuracy": float(100 * self.draft_accuracy(start)),
        }

    def tidy(self, value: Any) -> dict[str, object]:
        return {"accuracy": float(100 * self.accuracy(value))}

    def _chart(self) -> dict[str, object]:
        return {
            "edges": ",".join(map(plain, self.bins.edges or ())),
            "raw-heights": self.heights == "raw",
            "y-max": plain(round(1.1 * max(self.target_heights), 6)),
        }

    def widget(self, words: Words) -> Widget:
        return self._widget("belief-distribution", words, self._chart() | self._drawing_attributes())

    def simulate(self, person: SimulatedPerson) -> SimulatedAnswer:
        return SimulatedAnswer(self._as_entered(person.copy(self.target_heights)))
