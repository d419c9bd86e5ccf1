"""What `check` says about incentives, and what `serve` and `export` refuse."""

from datetime import date

import pytest

from beliefkit.study import check_study
from tests.studies import HARVEST, PAYMENT, RAIN, study_text

GUIDE = RAIN + 'rule = "field-guide-squared"\n'
VILLAGE = '[[question]]\nid = "village"\ntype = "choice"\ntext = "?"\noptions = ["A", "B"]\n'
RATE = '[[question]]\nid = "r"\ntype = "rate"\ntext = "?"\nabout = "village"\ncounts = "A"\ngroup_by = "village"\n'


@pytest.fixture
def check(write_study):
    return lambda *parts: check_study(write_study(study_text(*parts)), today=date(2030, 1, 1))


@pytest.mark.parametrize(
    "command", [("check",), ("serve", "--port", 0), ("export", "--to", "html", "--out", "site")]
)
def test_an_untruthful_rule_is_refused(desk, monkeypatch, tmp_path, command):
    monkeypatch.chdir(tmp_path)
    error = desk(PAYMENT, GUIDE).run(*command, code=2).err
    assert "believes 7 out of 10 and reports 10" in error
    assert "accept_untruthful = true" in error
    assert [file.name for file in tmp_path.iterdir()] == ["study.toml"]


def test_an_accepted_rule_is_fielded_with_a_warning_and_still_fails_the_audit(desk, tmp_path):
    study = desk(PAYMENT + "accept_untruthful = true", GUIDE)
    assert "is not truthful" in study.run("check").err
    study.run("export", "--to", "odk", "--out", tmp_path / "form")
    study.run("audit", code=1)


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        (('draw = "cards"\nfaces = 100', RAIN + "scale = 100"), "Set faces = 10000"),
        (('draw = "spinner"', RAIN + 'rule = "matching"'), "Set faces = 200"),
        (('draw = "dice"', RAIN + 'rule = "matching"'), "Set faces = 20 "),
        (('draw = "dice"\nfaces = 6\naccept_untruthful = true', RAIN), "two 6-sided dice cannot play"),
        (('draw = "dice"\nfaces = 10', HARVEST + "balls = 20"), "with 20 beans. Set faces = 20"),
        (('draw = "cards"', HARVEST + 'rule = "spherical"'), 'needs draw = "digital"'),
        (("", RAIN + 'rule = "quadratic-cash"\nscale = 100\nprize = 1'), "rounding to whole coins"),
        (("", RAIN + "prize = 0.004"), "under one coin"),
        (('pay = "average"', RAIN + "prize = 5", HARVEST), "needs one prize"),
    ],
)
def test_what_cannot_be_paid_as_promised_is_an_error_with_its_fix(check, parts, message):
    [error] = check(PAYMENT, *parts).errors
    assert message in error.message


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        (('pay = "all"', RAIN, HARVEST), "hedging"),
        (("", RAIN + "own_outcome = true"), "controls this outcome"),
        (("", RAIN + "controllable = true"), "controls this outcome"),
        (("", RAIN + "resolves_on = 2030-02-02"), "32 days from now"),
        (("", RAIN + "resolves_on = 2029-12-31"), "takes reports until"),
        (
            ("[recruitment]\ncloses = 2030-01-09T09:00:00Z", RAIN + "resolves_on = 2030-01-08"),
            "takes reports until",
        ),
        (("", VILLAGE, RATE), 'rare answer to "village"'),
        (("", RAIN + "urn = { yes = 1, no = 2 }"), "1 in 3"),
    ],
)
def test_a_risk_is_a_warning(check, parts, message):
    found = check(PAYMENT, *parts)
    [warning] = found.warnings
    assert message in warning.message
    assert not found.errors


@pytest.mark.parametrize(
    "parts",
    [
        ('pay = "all"', RAIN, HARVEST + 'rule = "unpaid"'),
        ('pay = "average"', RAIN, HARVEST),
        ("", RAIN + "own_outcome = true\ncontrollable = false"),
        ("", RAIN + 'own_outcome = true\nrule = "unpaid"'),
        ("", RAIN + "resolves_on = 2030-02-01"),
        ('if_void = "nothing"', VILLAGE, RATE),
        ("", RAIN + "urn = { yes = 1, no = 4 }"),
        ("", RAIN + 'rule = "quadratic-cash"\nprize = 1'),
    ],
)
def test_a_sound_study_gets_no_warning(check, parts):
    found = check(PAYMENT, *parts)
    assert (found.errors, found.warnings) == ([], [])
