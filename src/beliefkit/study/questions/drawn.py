"""What questions that are answered with a whole distribution have in common."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from beliefkit.core.bins import Bins
from beliefkit.core.numbers import exact, plain
from beliefkit.core.shares import is_close, to_shares
from beliefkit.errors import InputError, quoted
from beliefkit.study.fields import Finite
from beliefkit.study.questions.base import State
from beliefkit.study.questions.belief import Scored

FIELD_BEANS, SCREEN_BALLS = 10, 20


def _is_blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


class Drawn(Scored):
    """Keys of the questions that ask for a whole distribution."""

    arm_keys: ClassVar[tuple[str, ...]] = (*Scored.arm_keys, "balls", "total", "readout", "wide_skew")

    input: Literal["click-and-drag", "sliders", "text", "handles", "balls", "sketch"] = "click-and-drag"
    """How the distribution is entered."""
    balls: int | None = Field(None, ge=1, le=1000)
    """How many balls or beans there are to place. Default: 20 on a screen, 10 in the field."""
    total: Literal[100] | None = None
    """With `sliders` and `text`, make the entries add up to 100 rather than normalising them."""
    start: list[Annotated[Finite, Field(ge=0)]] | None = None
    """A starting shape, one height per bin. It is no answer until the respondent changes or confirms it."""
    readout: bool = False
    """Describe the answer in words, such as the range that holds 80%."""
    wide_skew: bool = False
    """With `handles`, allow more skew than the original interface does."""

    @property
    def bins(self) -> Bins:
        raise NotImplementedError

    @property
    def beans(self) -> int:
        """The balls of the `balls` input, which are also the beans of this question in the field."""
        return self.balls or (SCREEN_BALLS if self.input == "balls" else FIELD_BEANS)

    def in_beans(self) -> "Drawn":
        """The question as asked with beans, where its own input cannot be used."""
        return self.model_copy(update={"input": "balls", "balls": self.beans})

    def with_input(self, name: str) -> Any:
        return self.in_beans() if name == "balls" else super().with_input(name)

    def mistakes(self) -> Iterator[str]:
        yield from super().mistakes()
        if self.start is not None and (len(self.start) != len(self.bins) or not any(self.start)):
            yield f"start has {len(self.start)} heights. Give {len(self.bins)}, one per bin, and not all 0."

    def columns(self) -> list[str]:
        return [f"{self.id}_{number}" for number in range(1, len(self.bins) + 1)]

    def missing_state(self, entered: Any) -> State | None:
        if not isinstance(entered, list) or not entered:
            return super().missing_state(entered)
        given = [cell for cell in entered if not _is_blank(cell)]
        if not given:
            return State.SKIPPED
        weights = self.weights([0 if _is_blank(cell) else cell for cell in entered])
        if not any(weights):
            return State.UNTOUCHED
        return State.INCOMPLETE if len(given) < len(entered) else None

    def weights(self, entered: Any) -> list[Fraction]:
        """What was entered, as one number of at least 0 per bin. A draft passes this; an answer needs more."""
        if not isinstance(entered, list) or len(entered) != len(self.bins):
            count = len(entered) if isinstance(entered, list) else quoted(entered)
            raise InputError(f"the answer needs {len(self.bins)} numbers, one per bin, but has {count}.")
        weights = [
            exact(cell.strip().removesuffix("%") if isinstance(cell, str) else cell) for cell in entered
        ]
        for label, weight in zip(self.bins.labels, weights, strict=True):
            if not 0 <= weight.numerator <= 10**15 * weight.denominator:
                raise InputError(f'the bin "{label}" has {plain(weight)}. Give a number from 0 to 1e15.')
        return weights

    def read_answer(self, entered: Any) -> list[int]:
        weights = self.weights(entered)
        if not any(weights):
            raise InputError("every bin is 0. Give some chance to at least one.")
        if self.input == "balls":
            return self._balls(weights)
        if self.total and self.input in ("sliders", "text") and not _adds_up(weights, 100):
            raise InputError(f"the bins add up to {plain(sum(weights))}. Make them add up to 100.")
        return to_shares(weights)

    def _balls(self, weights: list[Fraction]) -> list[int]:
        """Counts of balls, from the counts themselves or from the same answer in percentages or shares."""
        balls, total = to_shares(weights, self.beans), sum(weights)
        whole = all(is_close(w * self.beans / total, count) for w, count in zip(weights, balls, strict=True))
        one_ball = total == 1 and self.beans > 1 and 1 in weights  # Too few balls, not a probability of 1.
        if one_ball or not (_adds_up(weights, self.beans) or _adds_up(weights, 100)):
            raise InputError(f"{plain(total)} balls or beans are placed. Place exactly {self.beans}.")
        if not whole:
            raise InputError(f"the answer does not divide into {self.beans} whole balls or beans.")
        return balls

    @property
    def conditions(self) -> dict[str, object]:
        return super().conditions | {"bins": len(self.bins)}

    def tidy(self, value: Any) -> dict[str, object]:
        return {}

    def _drawing_attributes(self) -> dict[str, object]:
        return {
            "balls": self.beans if self.input == "balls" else None,
            "total": self.total if self.input in ("sliders", "text") else None,
            "start": self.start and ",".join(map(plain, self.start)),
            "readout": self.readout,
            "wide-skew": self.wide_skew and self.input == "handles",
        }

    def _as_entered(self, heights: list[float]) -> list[float]:
        """Heights as this input would send them."""
        total = self.beans if self.input == "balls" else 1000
        shares = to_shares([Fraction(f"{height:.12f}") for height in heights], total)
        return [share if self.input == "balls" else share / 1000 for share in shares]


def _adds_up(weights: list[Fraction], mark: int) -> bool:
    """Whether the weights total the mark, or 1 because they are given as probabilities."""
    total = sum(weights, Fraction(0))
    return is_close(total, mark) or is_close(total, 1)
