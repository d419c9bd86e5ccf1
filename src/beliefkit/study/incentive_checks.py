"""Checks that the study's incentives are truthful, and can be played exactly."""

from collections.abc import Iterator
from datetime import date

from beliefkit.core.money import rounded
from beliefkit.study.problems import Problem, place_of
from beliefkit.study.questions import Belief, Distribution, Scored
from beliefkit.study.sections import Payment
from beliefkit.study.study import Study


def incentive_problems(study: Study, today: date) -> Iterator[Problem]:
    """What is wrong or risky about the way the study pays."""
    payment = study.payment
    if payment is None:
        return
    if rounded(payment.fee, payment.currency) != payment.fee:
        yield Problem("[payment]", f"fee = {payment.fee} cannot be paid in {payment.currency}. Round it.")
    for arm in study.arm_ids:
        paid = study.paid_questions(arm)
        if payment.pay == "average" and (len({q.stake for q in paid}) > 1 or any(q.is_cash for q in paid)):
            yield Problem(
                "[payment]", 'pay = "average" needs one prize and no cash rule. Use "one" or "all".'
            )
        for question in paid:
            yield from _question_problems(question, payment)


def _question_problems(question: Scored, payment: Payment) -> Iterator[Problem]:
    place = place_of(question.id)
    if not question.stake:
        yield Problem(
            place, 'its prize is 0. Set prize under [payment], or give the question rule = "unpaid".'
        )
    if not payment.is_physical or question.is_cash or not isinstance(question, Belief):
        return
    device = question.device(payment)
    if isinstance(question, Distribution) and question.distribution_rule.digital_only:
        yield Problem(place, f'the {question.rule} rule needs draw = "digital".', "incentive")
    elif (
        device.faces % question.steps if device.reading == "two dice" else device.cases % question.exact_faces
    ):
        yield Problem(
            place, f"{device.faces} faces cannot play the {question.rule} rule exactly.", "incentive"
        )
