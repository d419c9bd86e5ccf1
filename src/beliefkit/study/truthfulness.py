"""A question's rule as it will be played: on the study's device, and in whole coins."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cache, partial
from itertools import accumulate
from math import comb

from beliefkit.core.audit.best import is_truthful
from beliefkit.core.audit.distributions import DistributionAudit, audit_distribution_rule
from beliefkit.core.audit.events import EventAudit
from beliefkit.core.audit.play import Play, paid_in_coins
from beliefkit.core.rules import DISTRIBUTION_RULES, EVENT_RULES
from beliefkit.study.questions.belief import Belief
from beliefkit.study.questions.distribution import Distribution
from beliefkit.study.questions.probability import Probability
from beliefkit.study.sections import Payment

GRID_SIZE, GRID_TOKENS = 300, 10
"""A distribution's audit takes as many of its bins as give at most this many reports."""


def pays_truth_best(question: Belief, currency: str) -> bool:
    """Whether the truth is the only best report of a paid question. It is quick, since every command asks."""
    if isinstance(question, Probability):
        return _event_rule(
            question.rule, question.scale, question.stake if question.is_cash else None, currency
        )
    return _distribution_rule(question.rule)


def plays_exactly(question: Belief, payment: Payment) -> bool:
    """Whether the study's device gives every chance of a paid question exactly."""
    if not payment.is_physical or question.is_cash:
        return True
    device = question.device(payment)
    if device.reading == "two dice":
        return device.faces % question.steps == 0
    return device.cases % question.exact_faces == 0


def play_of(question: Belief, payment: Payment) -> Play | None:
    """How the lottery is played by hand. None for cash, and for digital draws, which give any chance exactly."""
    return Play.of(question.device(payment)) if payment.is_physical and not question.is_cash else None


def audit_event(question: Probability, payment: Payment) -> EventAudit:
    """The audit of a paid event. It holds for a rate too, whose best report is the expected rate."""
    told, play = question.event_rule.table(question.scale), play_of(question, payment)
    if question.is_cash and question.stake:
        return EventAudit(told, paid_in_coins(told, Fraction(question.stake), payment.currency), cash=True)
    return EventAudit(told, play.table(told) if play else told, play, question.is_cash)


def audit_distribution(question: Distribution, payment: Payment) -> DistributionAudit:
    """The audit of a paid distribution, on a small grid: its own beans if they are few, in some of its bins."""
    tokens = question.beans if question.input == "balls" and question.beans < GRID_SIZE else GRID_TOKENS
    bins = max(n for n in range(2, len(question.bins) + 1) if comb(tokens + n - 1, tokens) <= GRID_SIZE)
    return _distribution_audit(question.rule, play_of(question, payment), bins, tokens)


@cache
def _event_rule(name: str, scale: int, cash_prize: Decimal | None, currency: str) -> bool:
    table = EVENT_RULES[name].table(scale)
    return is_truthful(paid_in_coins(table, Fraction(cash_prize), currency) if cash_prize else table)


def _distribution_rule(name: str) -> bool:
    return _distribution_audit(name, None, bins=3, tokens=4).truthful


@cache
def _distribution_audit(name: str, play: Play | None, bins: int, tokens: int) -> DistributionAudit:
    chance = partial(_chance_by_hand, name, play) if play else DISTRIBUTION_RULES[name].chance
    return audit_distribution_rule(chance, bins, tokens)


def _chance_by_hand(name: str, play: Play, shares: Sequence[int], outcome: int) -> Fraction:
    rule = DISTRIBUTION_RULES[name]
    if not rule.ordered:
        return play.chance(Fraction(0), rule.chance(shares, outcome), True)
    bets = [
        (Fraction(below, sum(shares)), outcome <= edge) for edge, below in enumerate(accumulate(shares[:-1]))
    ]
    chances = (
        play.chance(report, EVENT_RULES["binarized"].chance(report, happened), happened)
        for report, happened in bets
    )
    return sum(chances, Fraction(0)) / len(bets)
