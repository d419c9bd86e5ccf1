"""Payments through the command line, against amounts worked out by hand."""

import pytest

from tests.studies import HARVEST, HARVEST_COLUMNS, PAYMENT, RAIN

CARDS, DICE = PAYMENT + 'draw = "cards"\n', PAYMENT + 'draw = "dice"\n'


def results(payments, *columns):
    return {who: tuple(row[name] for name in columns) for who, row in payments.items()}


def test_a_card_wins_up_to_the_chance_and_not_one_more(desk):
    study = desk(CARDS, RAIN, HARVEST)
    study.load(
        f"respondent,rain,{HARVEST_COLUMNS},paid_question,rain_draw,harvest_draw\n"
        "a,7,1,2,6,1,rain,91,\nb,7,1,2,6,1,rain,92,\n"
        # ½ + 0.6 − ½(0.01 + 0.04 + 0.36 + 0.01) = 0.89
        "c,7,1,2,6,1,harvest,,89\nd,7,1,2,6,1,harvest,,90\n"
        "e,,1,2,6,1,rain,1,\nf,7,1,2,6,1,rain,,\ng,7,1,2,6,1,,5,5\n"
    )
    study.run("resolve", "rain=yes", "harvest=12")
    assert results(study.payments(), "win_chance", "won", "total", "note") == {
        "a": ("0.91", "1", "300.00", ""),
        "b": ("0.91", "0", "100.00", ""),
        "c": ("0.89", "1", "300.00", ""),
        "d": ("0.89", "0", "100.00", ""),
        "e": ("0.0", "0", "100.00", "not answered"),
        "f": ("", "", "", "waiting for rain_draw"),
        "g": ("", "", "", "waiting for paid_question"),
    }


@pytest.mark.parametrize(("lowest", "dice"), [(1, ["3,9", "4,9"]), (0, ["2,8", "3,8"])])
def test_two_dice_follow_their_markings(desk, lowest, dice):
    study = desk(DICE + f"lowest_face = {lowest}", RAIN)
    study.load(f"respondent,rain,rain_die1,rain_die2\na,3,{dice[0]}\nb,3,{dice[1]}\n")
    study.run("resolve", "rain=yes")
    assert results(study.payments(), "won") == {"a": ("1",), "b": ("0",)}


def test_the_ranked_rule_is_played_on_a_drawn_edge(desk):
    study = desk(DICE, HARVEST + 'rule = "ranked"')
    study.load(
        f"respondent,{HARVEST_COLUMNS},harvest_edge,harvest_die1,harvest_die2\n"
        "a,1,2,6,1,2,3,4\nb,1,2,6,1,2,3,3\nc,1,2,6,1,3,10,9\n"
    )
    study.run("resolve", "harvest=10")
    assert results(study.payments(), "win_chance", "won") == {
        "a": ("0.91", "1"),
        "b": ("0.91", "0"),
        "c": ("0.99", "1"),
    }


def test_an_unknown_outcome_is_pending_and_never_a_loss(desk):
    study = desk(PAYMENT, RAIN, HARVEST)
    study.load(f"respondent,rain,{HARVEST_COLUMNS}\n" + "".join(f"p{n},,0,0,1,0\n" for n in range(60)))
    assert set(results(study.payments(), "status", "won", "total").values()) == {("pending", "", "")}
    study.run("resolve", "rain=no", "harvest=10")
    # The skipped question is drawn like any other, so skipping does not secure the easy one.
    assert set(results(study.payments(), "question", "win_chance", "total").values()) == {
        ("rain", "0.0", "100.00"),
        ("harvest", "1.0", "300.00"),
    }


def test_the_average_chance_is_one_lottery(desk):
    study = desk(PAYMENT + 'pay = "average"', RAIN, HARVEST)
    study.load(f"respondent,rain,{HARVEST_COLUMNS}\na,7,1,2,6,1\nb,,1,2,6,1\n")
    study.run("resolve", "rain=yes")
    assert study.payments()["a"]["status"] == "pending"
    study.run("resolve", "harvest=12")
    assert results(study.payments(), "question", "win_chance") == {
        "a": ("average", "0.9"),
        "b": ("average", "0.445"),
    }


def test_cash_scores_add_up_before_the_one_rounding(desk):
    cash = 'rule = "quadratic-cash"\noutcome = "yes"\nprize = {}\n'
    questions = [
        RAIN.replace("rain", id) + cash.format(prize)
        for id, prize in zip("xyz", (0.1, 0.2, 1.34), strict=True)
    ]
    study = desk('[payment]\ncurrency = "USD"\npay = "all"\naccept_untruthful = true', *questions)
    study.load("respondent,x,y,z\na,10,10,0\nb,0,0,5\nc,5,5,5\n")
    # 0.1 + 0.2; 1.34 × 0.75 = 1.005; 0.075 + 0.15 + 1.005, which would be 1.24 if each were rounded.
    assert results(study.payments(), "bonus", "won") == {
        "a": ("0.30", ""),
        "b": ("1.01", ""),
        "c": ("1.23", ""),
    }


def test_an_urn_gives_each_respondent_an_outcome(desk):
    study = desk(CARDS, RAIN + "urn = { yes = 3, no = 7 }")
    study.load("respondent,rain,rain_urn,rain_draw\na,3,3,60\nb,3,4,60\nc,3,,60\n")
    assert results(study.payments(), "win_chance", "won") == {
        "a": ("0.51", "0"),
        "b": ("0.91", "1"),
        "c": ("", ""),
    }
    assert "cannot be everyone's" in study.run("resolve", "rain=yes", code=2).err


@pytest.mark.parametrize(("if_void", "total"), [("prize", "300.00"), ("nothing", "100.00")])
def test_a_void_question_pays_what_was_stated_but_not_for_skipping(desk, if_void, total):
    study = desk(PAYMENT + f'if_void = "{if_void}"', RAIN)
    study.load("respondent,rain\na,2\nb,\n")
    study.run("resolve", "rain=void")
    assert results(study.payments(), "total", "note") == {
        "a": (total, "void"),
        "b": ("100.00", "not answered"),
    }


def test_a_failed_check_can_end_the_lottery_or_the_study(desk):
    check = '[[question]]\nid = "{0}_check"\ntype = "comprehension"\non_failure = "{0}"\n'
    study = desk(PAYMENT, check.format("end"), check.format("unpaid"), RAIN + 'outcome = "yes"')
    study.load("respondent,end_check_passed,unpaid_check_passed,rain\na,1,1,10\nb,1,0,10\nc,0,,\n")
    assert results(study.payments(), "status", "total") == {
        "a": ("settled", "300.00"),
        "b": ("settled", "100.00"),
        "c": ("screened out", "0.00"),
    }


def test_copying_a_target_pays_for_accuracy(desk):
    copy = '[[question]]\nid = "{}"\ntype = "mimic"\ntext = "Copy"\ntarget = [0.2, 0.5, 0.3]\n'
    payment = '[payment]\ncurrency = "USD"\nprize = 1\npay = "all"\n'
    study = desk(payment, copy.format("n"), copy.format("r") + 'heights = "raw"')
    study.load("respondent,n_1,n_2,n_3,r_1,r_2,r_3\na,.1,.25,.15,.1,.25,.15\nb,1,0,0,.2,.4,.4\n")
    assert results(study.payments(), "bonus") == {"a": ("1.50",), "b": ("0.80",)}
