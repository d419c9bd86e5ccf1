"""The chances that a real device gives, with its printed faces and its rule for ties, right or wrong."""

from dataclasses import dataclass
from fractions import Fraction
from math import ceil, floor
from typing import Literal

from beliefkit.core.audit.best import PayTable
from beliefkit.core.devices import Device
from beliefkit.core.money import rounded

Ties = Literal["win", "lose", "event", "no-event"]
"""When a number that equals the limit wins: always, never, only if the event happens, or only if it does not."""


@dataclass(frozen=True)
class Play:
    """A way to play a lottery on faces marked `lowest` to `highest`.

    With "two dice" the report is compared with the dice. Otherwise one draw is compared with the chance, and
    "low" or "high" draws win. The report or the chance is first multiplied by `out_of`.
    """

    wins: Literal["two dice", "low", "high"]
    lowest: int
    highest: int
    ties: Ties
    out_of: int

    @classmethod
    def of(cls, device: Device) -> "Play":
        """How beliefkit plays one of its own devices."""
        if device.reading == "two dice":
            ties: Ties = "event" if device.lowest else "no-event"
            return cls("two dice", device.lowest, device.highest, ties, device.faces)
        highest = device.lowest + device.cases - 1
        return cls("low", device.lowest, highest, "win" if device.lowest else "lose", device.cases)

    def chance(self, report: Fraction, told: Fraction, happened: bool) -> Fraction:
        """The real chance of a report from 0 to 1, whose owner was told that it is `told`."""
        tie_wins = self._tie_wins(happened)
        if self.wins == "low":
            return self._share_below(told, with_ties=tie_wins)
        if self.wins == "high":
            return 1 - self._share_below(1 - told, with_ties=not tie_wins)
        if happened:  # It is lost only if both dice are too high.
            return 1 - (1 - self._share_below(report, with_ties=tie_wins)) ** 2
        return 1 - self._share_below(report, with_ties=not tie_wins) ** 2

    def table(self, told: PayTable) -> PayTable:
        """The real chances of every report."""
        reports = (Fraction(step, len(told) - 1) for step in range(len(told)))
        return [
            (self.chance(report, yes, True), self.chance(report, no, False))
            for report, (yes, no) in zip(reports, told, strict=True)
        ]

    def __str__(self) -> str:
        faces = f"{self.lowest} to {self.highest}"
        event, no_event = (self._comparison(happened) for happened in (True, False))
        if self.wins == "two dice":
            return (
                f"two dice marked {faces}. The report is taken out of {self.out_of}. It wins when one die is "
                f"{event} it if the event happens, and when one die is {no_event} it if not"
            )
        limit = f"{'the chance' if self.wins == 'low' else '(1 − the chance)'} × {self.out_of}"
        comparison = event if event == no_event else f"{event} (if there is no event, {no_event})"
        return f"one draw from {faces}, which wins when it is {comparison} {limit}"

    def _tie_wins(self, happened: bool) -> bool:
        return self.ties in ("win", "event" if happened else "no-event")

    def _comparison(self, happened: bool) -> str:
        is_low = happened if self.wins == "two dice" else self.wins == "low"
        if self._tie_wins(happened):
            return "at most" if is_low else "at least"
        return "below" if is_low else "above"

    def _share_below(self, share: Fraction, *, with_ties: bool) -> Fraction:
        limit, faces = share * self.out_of, self.highest - self.lowest + 1
        last = floor(limit) if with_ties else ceil(limit) - 1
        return Fraction(min(max(last - self.lowest + 1, 0), faces), faces)


def paid_in_coins(shares: PayTable, prize: Fraction, currency: str) -> PayTable:
    """The shares of a prize that are really paid, once each amount is rounded to the currency's minor unit."""

    def paid(share: Fraction) -> Fraction:
        return Fraction(rounded(share * prize, currency)) / prize

    return [(paid(yes), paid(no)) for yes, no in shares]
