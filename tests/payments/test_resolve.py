import pytest

from tests.studies import HARVEST, HARVEST_COLUMNS, PAYMENT, RAIN

USES = '[[question]]\nid = "uses"\ntype = "choice"\ntext = "Do you?"\noptions = ["Yes", "No"]\n'
RATE = '[[question]]\nid = "others"\ntype = "rate"\ntext = "How many of 10?"\n'
ABOUT = RATE + 'about = "uses"\ncounts = "Yes"\ngroup_by = "village"\nmin_group = 2\n'
VILLAGES = (
    "respondent,village,uses,others\na,North,yes,5\nb,north ,no,5\nc,North,no,5\nd,South,yes,5\ne,,yes,5\n"
)


def chances(study):
    return {who: row["win_chance"] for who, row in study.payments().items()}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["rain=yes", "harvest=120"], "120 is outside the bins"),
        (["rain=perhaps"], "neither yes nor no"),
        (["rian=yes"], 'Did you mean "rain"'),
        (["rain"], "such as rain=yes"),
        (["rain=yes", "rain=no"], "given twice"),
        ([], "no outcome was given"),
    ],
)
def test_a_bad_outcome_stores_nothing(desk, arguments, message):
    study = desk(PAYMENT + 'pay = "all"', RAIN, HARVEST)
    study.load(f"respondent,rain,{HARVEST_COLUMNS}\na,7,1,2,6,1\n")
    assert message in study.run("resolve", *arguments, code=2).err
    assert study.payments()["a"]["note"] == "waiting for the outcome of rain"


def test_a_confirmed_outside_outcome_counts_in_the_end_bin(desk):
    study = desk(PAYMENT, HARVEST)
    study.load(f"respondent,{HARVEST_COLUMNS}\na,0,0,0,1\n")
    study.run("resolve", "harvest=120", "--allow-outside")
    assert chances(study) == {"a": "1.0"}


def test_own_outcomes_come_from_a_file_and_the_rest_wait(desk):
    study = desk(PAYMENT, RAIN + "own_outcome = true")
    study.load("respondent,rain\n007,2\nb,2\nc,2\n")
    bad = study.run("resolve", "--from", study.file("respondent,rain\n007,yes\n7,no\nb,wet\n"), code=2).err
    assert 'row 3: "7" is not a respondent' in bad
    assert 'row 4, column "rain": "wet"' in bad
    assert set(chances(study).values()) == {""}
    study.run("resolve", "--from", study.file("Respondent;Rain\n007;Yes\nb;0\nc;\n"))
    assert chances(study) == {"007": "0.36", "b": "0.96", "c": ""}


def test_a_rate_leaves_the_respondent_out_of_their_own_group(desk):
    study = desk(PAYMENT, USES, ABOUT)
    study.load(VILLAGES)
    study.run("resolve", "others=freeze")
    # a sees 0 of 2; b and c see 1 of 2; d is alone; e gave no village, and sees 2 of the other 4.
    assert chances(study) == {"a": "0.75", "b": "1.0", "c": "1.0", "d": "1.0", "e": "1.0"}
    assert [row["note"] for row in study.payments().values()] == ["", "", "", "group too small", ""]


def test_a_frozen_group_does_not_change_with_later_arrivals(desk):
    study = desk(PAYMENT, USES, ABOUT)
    study.load(VILLAGES)
    study.run("resolve", "others=freeze")
    study.load("respondent,village,uses,others\nf,North,yes,0\n", "--collected-earlier")
    assert "already frozen" in study.run("resolve", "others=freeze").out
    assert (chances(study)["a"], float(chances(study)["f"])) == ("0.75", pytest.approx(8 / 9))
    study.run("resolve", "others=refreeze")
    assert float(chances(study)["a"]) == pytest.approx(1 - (1 / 2 - 1 / 3) ** 2)


@pytest.mark.parametrize("rate", ["4", "40%", "24/60"])
def test_a_known_rate_can_be_written_in_three_ways(desk, rate):
    study = desk(PAYMENT, RATE)
    study.load("respondent,others\na,7\n")
    assert "Write 40% or 4%" in study.run("resolve", "others=0.4", code=2).err
    study.run("resolve", f"others={rate}")
    assert chances(study) == {"a": "0.91"}


def test_a_report_after_resolution_is_refused(desk):
    study = desk(PAYMENT, RAIN)
    study.load("respondent,rain\na,2\n")
    study.run("resolve", "rain=yes")
    assert "takes no more reports" in study.load("respondent,rain\nb,10\n", code=2).err
    assert "takes no more reports" in study.load("respondent,rain\na,10\n", "--correct", code=2).err
    study.load("respondent,rain,finished_at\nc,5,2020-01-31 09:00\n")
    assert chances(study) == {"a": "0.36", "c": "0.75"}


def test_a_code_in_an_open_bin_is_not_paid_as_an_outcome(desk):
    study = desk(PAYMENT, HARVEST.replace("[0,", "[-inf,"), "own_outcome = true")
    study.load("respondent,harvest\na,1 0 0 0\nb,1 0 0 0\n")
    outcomes = study.file("respondent,harvest\na,-99\nb,-3\n", "outcomes.csv")
    assert "looks like a code" in study.run("resolve", "--from", outcomes, code=2).err
    study.run("resolve", "--from", outcomes, "--missing", "-99")
    assert [row["status"] for row in study.payments().values()] == ["pending", "settled"]


def test_groups_are_not_counted_again_once_a_bonus_is_paid(desk):
    study = desk(PAYMENT, USES, ABOUT)
    study.load(VILLAGES)
    study.run("resolve", "others=freeze")
    study.payments("--record", name="batch.csv")
    assert "would change who won" in study.run("resolve", "others=refreeze", code=2).err
