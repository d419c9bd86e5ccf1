import pytest

from tests.studies import HARVEST, HARVEST_COLUMNS, PAYMENT, RAIN

ANSWERS = f"respondent,rain,{HARVEST_COLUMNS}\na,7,1,2,3,4\n"


@pytest.mark.parametrize(
    ("parts", "reason"),
    [
        ((PAYMENT.replace("200", "50"), RAIN, HARVEST), "promised prize = 200"),
        ((PAYMENT, RAIN + "scale = 100", HARVEST), "scale changed"),
        ((PAYMENT, RAIN + 'rule = "matching"', HARVEST), "rule changed"),
        ((PAYMENT, RAIN, HARVEST.replace("20]", "30]")), "the bins changed"),
        ((PAYMENT, RAIN + 'outcome = "yes"', HARVEST), "beliefkit resolve"),
        ((PAYMENT, RAIN), "removed or renamed"),
        ((PAYMENT, HARVEST, RAIN), "reordered"),
        ((RAIN, HARVEST), "added or removed"),
    ],
)
def test_an_edit_that_changes_meaning_or_money_is_refused(desk, parts, reason):
    study = desk(PAYMENT, RAIN, HARVEST)
    study.load(ANSWERS)
    study.edit(*parts)
    out = ("--out", study.folder / "out")
    for command in (("check",), ("data", *out), ("export", "--to", "odk", *out)):
        assert reason in study.run(*command, code=2).err


def test_new_wording_and_new_questions_make_a_version_and_leave_payments_alone(desk):
    study = desk(PAYMENT, RAIN, HARVEST)
    study.load(ANSWERS + "".join(f"p{n},7,1,2,3,4\n" for n in range(20)))
    study.run("resolve", "rain=yes", "harvest=3")
    before = study.payments()
    study.edit(PAYMENT, RAIN.replace("rain", "wind"), RAIN.replace("Rain?", "Will it rain?"), HARVEST)
    study.load(f"respondent,wind,rain,{HARVEST_COLUMNS}\nb,1,7,1,2,3,4\n", "--collected-earlier")
    assert before.items() < study.payments().items()
    versions = {row["respondent"]: row["study_version"] for row in study.table("answers")}
    assert (versions["a"], versions["b"]) == ("1", "2")
