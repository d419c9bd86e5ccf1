from fractions import Fraction

import pytest

from beliefkit.errors import InputError
from beliefkit.study.questions import Mimic


def copying(**keys):
    return Mimic(id="copy", type="mimic", text="Copy it.", target=[0.2, 0.5, 0.3], **keys)


@pytest.mark.parametrize(
    ("keys", "entered", "accuracy"),
    [
        ({}, [1, 2, 1], Fraction(9, 10)),
        ({"heights": "raw"}, [0.1, 0.25, 0.15], Fraction(1, 2)),
        ({"input": "balls", "balls": 10}, [3, 4, 3], Fraction(8, 10)),
        ({"input": "balls", "balls": 10}, [2, 4, 0], Fraction(6, 10)),
    ],
)
def test_a_copy_is_paid_what_was_shown_while_it_was_drawn(keys, entered, accuracy):
    question = copying(**keys)
    assert question.accuracy(question.read_answer(entered)) == question.draft_accuracy(entered) == accuracy


def test_more_balls_than_there_are_cannot_be_placed():
    with pytest.raises(InputError, match="exactly 10"):
        copying(input="balls", balls=10).read_answer([4, 4, 4])
