"""Work out a payment exactly, with the rules and draws in core/. `beliefkit import` checks the result."""

from decimal import Decimal
from fractions import Fraction
from itertools import accumulate
from math import floor
from typing import Any

from beliefkit.core.draws import DIGITAL_FACES, DigitalDraws
from beliefkit.core.mimic import accuracy
from beliefkit.core.rules.distributions import DISTRIBUTION_RULES
from beliefkit.core.rules.events import EVENT_RULES, squared_distance_chance

from .study import Json

NOT_ANSWERED = "not answered"


class Pending(Exception):
    """The payment rests on an outcome that is not known yet, or on a draw that is made by hand."""


def rounded(amount: Fraction | str | int, places: int) -> Decimal:
    """The amount that is paid: rounded once, half up, to the currency's minor unit."""
    return Decimal(floor(Fraction(amount) * 10**places + Fraction(1, 2))).scaleb(-places)


def earned(lottery: Json) -> Fraction:
    """What a lottery pays, before rounding. Under a cash rule, its chance is the share of the prize."""
    return Fraction(lottery["prize"]) * (lottery["chance"] if lottery["cash"] else int(lottery["won"]))


def settle(terms: Json, record: Json) -> Json:
    """The payment of a respondent who finished. Its `bonus` and `total` are None while it is pending.

    `record` holds their `secret`, `nonce` and `answers`, the `outcomes` so far, and whether they are `unpaid`.
    """
    fee = rounded(terms["fee"], terms["places"])
    result: Json = {"question": "", "lotteries": [], "averaged": [], "fee": fee, "bonus": None, "total": None}
    if terms["questions"] and not record["unpaid"]:
        try:
            result |= _Game(terms, record).play()
        except Pending:
            return result
    bonus = rounded(sum(map(earned, result["lotteries"])), terms["places"])
    return result | {"bonus": bonus, "total": fee + bonus}


def written(settlement: Json, places: int) -> Json:
    """A settlement as a receipt has it. Money and chances are text, so that no float touches them."""

    def lottery(stake: Json) -> Json:
        texts = {"prize": f"{rounded(stake['prize'], places):f}", "chance": str(stake["chance"])}
        return {key: value for key, value in stake.items() if key != "outcome"} | texts

    return {
        "status": "pending" if settlement["total"] is None else "settled",
        "question": settlement["question"],
        **{key: [lottery(each) for each in settlement[key]] for key in ("lotteries", "averaged")},
        **{
            key: None if settlement[key] is None else f"{settlement[key]:f}"
            for key in ("fee", "bonus", "total")
        },
    }


def _lottery(question: str, prize: str, chance: Fraction, **known: Any) -> Json:
    undrawn: Json = {"first_draws": {}, "numbers": [], "winning": None, "won": None}
    plain = {"cash": False, "note": "", "outcome": None}
    return {"question": question, "prize": prize, "chance": chance, **plain, **undrawn, **known}


class _Game:
    def __init__(self, terms: Json, record: Json) -> None:
        self.terms, self.record = terms, record
        self.draws = DigitalDraws(record["secret"], record["nonce"])

    def play(self) -> Json:
        paid = self.terms["questions"]
        if self.terms["draw"] != "digital":
            raise Pending
        if self.terms["pay"] == "all":
            return {"question": "all", "lotteries": [self._drawn(self._stake(each)) for each in paid]}
        if self.terms["pay"] == "average":
            stakes = [self._stake(question) for question in paid]
            chance = Fraction(sum(stake["chance"] for stake in stakes), len(stakes))
            average = _lottery("average", stakes[0]["prize"], chance)
            return {"question": "average", "lotteries": [self._drawn(average)], "averaged": stakes}
        # A question that was skipped can be drawn too, so that skipping never helps.
        question = paid[self.draws.draw("paid_question", len(paid)) - 1]
        return {"question": question["id"], "lotteries": [self._drawn(self._stake(question))]}

    def _drawn(self, stake: Json) -> Json:
        if stake["cash"]:
            return stake
        number, won = self.draws.lottery(f"{stake['question']}_draw", stake["chance"])
        return stake | {"numbers": [number], "winning": floor(stake["chance"] * DIGITAL_FACES), "won": won}

    def _stake(self, question: Json) -> Json:
        value, drawn = self.record["answers"].get(question["id"]), dict[str, int]()
        is_personal = question.get("own_outcome") or question.get("urn")
        outcome = None if value is None and is_personal else self._outcome(question, drawn)
        if value is None or outcome is None:
            chance, note = Fraction(0), NOT_ANSWERED
        elif outcome["value"] is None:
            chance, note = Fraction(self.terms["if_void"] == "prize"), outcome["text"]
        else:
            chance, note = self._chance(question, value, outcome, drawn), ""
        known = {"cash": question["cash"], "note": note, "outcome": outcome, "first_draws": drawn}
        return _lottery(question["id"], question["prize"], chance, **known)

    def _outcome(self, question: Json, drawn: dict[str, int]) -> Json:
        if question["type"] == "mimic":
            return {"value": 0}
        if known := self.record["outcomes"].get(question["id"]):
            return dict(known)
        if not question["urn"]:
            raise Pending
        ball = drawn["urn"] = self.draws.draw(f"{question['id']}_urn", sum(question["urn"]))
        place = next(place for place, last in enumerate(accumulate(question["urn"])) if ball <= last)
        # The balls for an event are numbered before those against it.
        return {"value": 1 - place if question["type"] == "binary" else place}

    def _chance(self, question: Json, value: Any, outcome: Json, drawn: dict[str, int]) -> Fraction:
        if question["type"] == "mimic":
            return accuracy(value, question["target"])
        if question["type"] == "distribution":
            return DISTRIBUTION_RULES[question["rule"]].chance(value, outcome["value"])
        report, happened = Fraction(value, question["scale"]), outcome["value"]
        if question["type"] == "rate" and question["against"] == "rate":
            return squared_distance_chance(report, Fraction(outcome["value"], outcome["of"]))
        if question["type"] == "rate":
            drawn["member"] = self.draws.draw(f"{question['id']}_member", outcome["of"])
            happened = drawn["member"] <= outcome["value"]
        return EVENT_RULES[question["rule"]].chance(report, bool(happened))
