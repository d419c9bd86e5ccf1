"""The notes under one question: what it pays, and how its outcome is found."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

from beliefkit.study.explanations.devices import reads_dice_two_ways
from beliefkit.study.explanations.instructions import depth
from beliefkit.study.explanations.phrases import date_text, say
from beliefkit.study.questions.base import Question
from beliefkit.study.questions.belief import Belief, Scored
from beliefkit.study.questions.distribution import Distribution
from beliefkit.study.questions.probability import Probability
from beliefkit.study.questions.rate import Rate
from beliefkit.study.wording import Words

if TYPE_CHECKING:
    from beliefkit.study.study import Study


def question_notes(study: "Study", arm: str, question: Question, words: Words) -> list[str]:
    """Short sentences to show with a question. Pages that cannot change the payment have none."""
    from beliefkit.study.questions.quiz import Check  # The checks take their items from this package.

    if isinstance(question, Check) and question.on_failure != "continue" and study.payment:
        return [say(words, f"note_check_{question.on_failure}", attempts=question.attempts)]
    if not isinstance(question, Scored):
        return []
    notes = list(_stake(study, arm, question, words))
    if isinstance(question, Belief):
        notes += [*_dice(study, arm, question, words), *_outcome(question, words)]
    if isinstance(question, Distribution):
        notes += _bins(question, words)
    if isinstance(question, Rate) and question.about and question.is_paid and study.payment:
        notes += [say(words, "note_others"), *[say(words, "note_group")] * bool(question.group_by)]
        notes.append(say(words, f"note_small_{study.payment.if_void}", count=question.min_group))
    return notes


def _stake(study: "Study", arm: str, question: Scored, words: Words) -> Iterator[str]:
    paid = study.paid_questions(arm)
    if not question.is_paid:
        if paid:
            yield say(words, "note_practice" if question.practice else "note_unpaid")
    elif len({(each.stake, each.is_cash) for each in paid}) > 1:
        yield say(
            words, "note_cash" if question.is_cash else "note_lottery", prize=words.money(question.stake)
        )


def _dice(study: "Study", arm: str, question: Belief, words: Words) -> Iterator[str]:
    if study.payment is None or not question.is_paid or question.is_cash or question.plays_with_two_dice:
        return
    lotteries = [each for each in study.paid_questions(arm) if isinstance(each, Belief) and not each.is_cash]
    if reads_dice_two_ways(lotteries, study.payment) and depth(study, arm) != "statement":
        yield say(words, "note_one_number")


def _outcome(question: Belief, words: Words) -> Iterator[str]:
    if question.urn_balls:
        counts = [balls for _, balls in question.urn_balls]
        pairs = zip(_outcome_names(question, words), counts, strict=True)
        balls = "; ".join(f"{name}: {count}" for name, count in pairs if count)
        yield say(words, "note_urn", total=sum(counts), balls=balls)
    if question.own_outcome and question.is_paid and not question.source:
        yield say(words, "note_own")
    if question.resolves_on:
        yield say(words, "note_date", date=date_text(words, question.resolves_on))
    if question.source:
        yield say(words, "note_source", source=words.text(question.source).rstrip(" .।"))


def _outcome_names(question: Belief, words: Words) -> list[str]:
    if isinstance(question, Distribution):
        return question.bin_labels(words)
    assert isinstance(question, Probability)
    return [
        words.text(question.yes_label) or say(words, "yes"),
        words.text(question.no_label) or say(words, "no"),
    ]


def _bins(question: Distribution, words: Words) -> Iterator[str]:
    edges = question.bins.edges
    if edges is None or question.urn_balls or not question.is_paid:
        return
    yield say(words, "note_edge")
    if math.isfinite(edges[0]) or math.isfinite(edges[-1]):
        yield say(words, "note_outside")
