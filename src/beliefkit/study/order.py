"""The order of pages: an arm's own, and random."""

from collections.abc import Sequence
from itertools import groupby
from random import Random

from beliefkit.study.questions import Question
from beliefkit.study.sections import Shuffle


def reordered(questions: Sequence[Question], names: Sequence[str]) -> list[Question]:
    """The named blocks and questions trade places so as to come in this order. The rest stay put."""

    def name_of(question: Question) -> str | None:
        return question.id if question.id in names else question.block if question.block in names else None

    runs = [(name, list(run)) for name, run in groupby(questions, name_of)]
    moved = iter(sorted((run for run in runs if run[0]), key=lambda run: names.index(run[0])))
    return [question for name, run in runs for question in (next(moved)[1] if name else run)]


def shuffled(questions: Sequence[Question], shuffle: Shuffle, random: Random) -> list[Question]:
    """The pages in one respondent's random order."""
    within = [[question.id for question in questions if question.block == block] for block in shuffle.within]
    result = list(questions)
    for names in [*within, *shuffle.among]:
        result = reordered(result, random.sample(names, len(names)))
    return result
