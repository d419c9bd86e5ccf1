"""Every report, outcome and draw of each device, settled as a real respondent's would be."""

from collections import Counter
from fractions import Fraction
from itertools import accumulate, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from beliefkit.core import draws
from beliefkit.core.audit.distributions import allocations
from beliefkit.core.audit.play import Play
from beliefkit.core.draws import DigitalDraws
from beliefkit.core.outcomes import Outcome
from beliefkit.payments.settlement import settle
from beliefkit.store.records import Answer, Resolution, Respondent
from beliefkit.study.questions import State
from tests.cases.generate import parsed, question, study

DEVICES = list(product(("cards", "spinner", "dice"), (0, 1)))
THREE_BINS = "edges = [0, 1, 2, 3]"


def share_won(loaded, answer, outcome, faces, first_draws=None):
    """The share of all first draws and throws that win the prize."""
    lowest = loaded.payment.lowest_face
    names = ("q_die1", "q_die2") if loaded.payment.draw == "dice" else ("q_draw",)
    person = Respondent("r", "", "en", ["q"], "secret", by_hand=True, ending="finished")
    person.answers["q"] = Answer(State.ANSWERED, answer)
    person.outcomes = {"q": Resolution(outcome)} if outcome else {}
    bonuses = Counter()
    for first, throw in product(
        first_draws or [{}], product(range(lowest, lowest + faces), repeat=len(names))
    ):
        person.draws = first | dict(zip(names, throw, strict=True))
        bonuses[settle(loaded, person, {}).bonus] += 1
    assert set(bonuses) <= {0, 200}
    return Fraction(bonuses[200], bonuses.total())


def on_device(draw, lowest, *parts):
    return parsed(study(f'draw = "{draw}"', f"lowest_face = {lowest}", *parts))


@pytest.mark.parametrize(("draw", "lowest"), DEVICES)
def test_an_event_wins_with_exactly_the_binarized_chance(draw, lowest):
    loaded = on_device(draw, lowest, question("q", "binary"))
    for report, happened in product(range(11), (0, 1)):
        won = share_won(loaded, report, Outcome(happened, ""), 10 if draw == "dice" else 100)
        assert won == Fraction(100 - (10 * happened - report) ** 2, 100)


@pytest.mark.parametrize(("draw", "lowest"), DEVICES)
def test_matching_wins_with_exactly_its_chance(draw, lowest):
    faces = 8 if draw == "dice" else 32
    loaded = on_device(
        draw, lowest, f"faces = {faces}", question("q", "binary", 'rule = "matching"', "scale = 4")
    )
    for report, happened in product(range(5), (0, 1)):
        r = Fraction(report, 4)
        assert share_won(loaded, report, Outcome(happened, ""), faces) == r * happened + (1 - r * r) / 2


@pytest.mark.parametrize(("draw", "lowest", "beans"), [*((*each, 4) for each in DEVICES), ("dice", 0, 10)])
def test_beans_win_with_exactly_the_quadratic_chance(draw, lowest, beans):
    loaded = on_device(draw, lowest, question("q", "distribution", THREE_BINS, f"balls = {beans}"))
    for placed, outcome in product(allocations(3, beans), range(3)):
        loss = sum((Fraction(n, beans) - (index == outcome)) ** 2 for index, n in enumerate(placed))
        assert (
            share_won(loaded, list(placed), Outcome(outcome, ""), beans if draw == "dice" else beans**2)
            == 1 - loss / 2
        )


@pytest.mark.parametrize(("draw", "lowest"), DEVICES)
def test_beans_and_a_drawn_edge_win_with_exactly_the_ranked_chance(draw, lowest):
    loaded = on_device(
        draw, lowest, question("q", "distribution", THREE_BINS, 'rule = "ranked"', "balls = 4")
    )
    edges = [{"q_edge": 1}, {"q_edge": 2}]
    for placed, outcome in product(allocations(3, 4), range(3)):
        loss = sum((Fraction(n, 4) - (outcome <= index)) ** 2 for index, n in enumerate(accumulate(placed)))
        assert (
            share_won(loaded, list(placed), Outcome(outcome, ""), 4 if draw == "dice" else 16, edges)
            == 1 - loss / 2
        )


@pytest.mark.parametrize(("draw", "lowest"), DEVICES)
@pytest.mark.parametrize(
    ("kind", "source", "first"),
    [("rate", 'outcome = "2/5"', "q_member"), ("binary", "urn = { yes = 2, no = 3 }", "q_urn")],
)
def test_a_drawn_member_or_ball_gives_the_chance_of_the_rate(draw, lowest, kind, source, first):
    loaded = on_device(draw, lowest, question("q", kind, source, "scale = 4"))
    for report in range(5):
        won = share_won(loaded, report, None, 4 if draw == "dice" else 16, [{first: n} for n in range(1, 6)])
        assert won == 1 - Fraction(2 * (4 - report) ** 2 + 3 * report**2, 5 * 16)


@given(
    st.sampled_from(["two dice", "low", "high"]),
    st.integers(0, 2),
    st.integers(3, 9),
    st.sampled_from(["win", "lose", "event", "no-event"]),
    st.integers(1, 12),
    st.fractions(0, 1, max_denominator=6),
    st.booleans(),
)
def test_the_audit_counts_faces_as_throwing_them_does(wins, lowest, highest, ties, out_of, share, happened):
    faces, tie_wins = range(lowest, highest + 1), ties in ("win", "event" if happened else "no-event")

    def beats(larger, smaller):
        return larger >= smaller if tie_wins else larger > smaller

    limit = share * out_of
    results = {
        "two dice": [
            beats(limit, min(pair)) if happened else beats(max(pair), limit) for pair in product(faces, faces)
        ],
        "low": [beats(limit, face) for face in faces],
        "high": [beats(face, out_of - limit) for face in faces],
    }[wins]
    assert Play(wins, lowest, highest, ties, out_of).chance(share, share, happened) == Fraction(
        sum(results), len(results)
    )


def test_a_digital_draw_has_no_modulo_bias(monkeypatch):
    """With a hash of one byte, every value can be tried: 6 faces take 42 each, and 4 values are drawn again."""
    monkeypatch.setattr(draws, "_RANGE", 256)
    found = Counter()
    for first in range(256):
        monkeypatch.setattr(
            DigitalDraws, "_number", lambda _, message, first=first: first if message.endswith(":0") else 2
        )
        found[DigitalDraws("secret").draw("name", 6)] += 1
    assert found == {1: 42, 2: 42, 3: 42 + 4, 4: 42, 5: 42, 6: 42}


@pytest.mark.parametrize(
    "chance", [Fraction(0), Fraction(1), Fraction(7, 10), Fraction(2, 3), Fraction(1, 30)]
)
def test_a_digital_lottery_is_exact_even_when_the_chance_divides_a_face(monkeypatch, chance):
    """On ten faces, each with every third of it, rather than a million million."""
    monkeypatch.setattr(draws, "DIGITAL_FACES", 10)
    wins = 0
    for face, third in product(range(1, 11), range(1, 4)):
        numbers = {"q": face, "q_tie": third}
        monkeypatch.setattr(DigitalDraws, "draw", lambda _, name, faces, numbers=numbers: numbers[name])
        wins += DigitalDraws("secret").lottery("q", chance)[1]
    assert Fraction(wins, 30) == chance
