import json
from pathlib import Path
from random import Random

import pytest

from beliefkit.errors import InputError
from beliefkit.study import load_study, wording
from beliefkit.study.wording import PLACEHOLDER
from tests.studies import HARVEST, PAYMENT, RAIN, study_text

BUY = '[[question]]\nid = "buy"\ntype = "choice"\ntext = "Buy?"\noptions = ["Yes", "No"]\n'
AREAS = sorted(path.parent for path in Path(wording.__file__).parent.glob("*/en.json"))


def test_an_arm_changes_input_wording_rule_and_order(write_study):
    arms = """
        [[arm]]
        id = "plain"
        [[arm]]
        id = "other"
        input = "balls"
        rule = "matching"
        disclosure = "statement"
        order = ["buy", "rain"]
        question.rain.text = "Storm?"
    """
    study = load_study(write_study(study_text(PAYMENT, RAIN, HARVEST, BUY, arms)))
    assert [page.id for page in study.pages("plain")] == ["how_you_are_paid", "rain", "harvest", "buy"]
    assert [page.id for page in study.pages("other")] == ["buy", "how_you_are_paid", "harvest", "rain"]
    rain, harvest = study.question("rain", "other"), study.question("harvest", "other")
    assert (rain.text, rain.input, rain.rule) == ("Storm?", "buttons", "matching")
    assert (harvest.input, harvest.rule) == ("balls", "quadratic")
    assert [study.disclosure(arm) for arm in study.arm_ids] == ["description", "statement"]


def test_shuffling_gives_every_order_and_explains_payment_first(write_study):
    shuffle = '[shuffle]\nwithin = ["beliefs"]\namong = [["buy", "beliefs"]]'
    block = 'block = "beliefs"\n'
    study = load_study(write_study(study_text(PAYMENT, BUY, RAIN + block, HARVEST + block, shuffle)))
    assert {" ".join(study.order("", Random(seed))) for seed in range(50)} == {
        "how_you_are_paid buy rain harvest",
        "how_you_are_paid buy harvest rain",
        "how_you_are_paid rain harvest buy",
        "how_you_are_paid harvest rain buy",
    }


def test_entries_that_total_100_only_on_paper_are_accepted(write_study):
    question = load_study(write_study(study_text(HARVEST + 'input = "text"\ntotal = 100'))).question(
        "harvest"
    )
    assert question.read_answer([30.4, 33.8, 35.8, 0]) == [304_000, 338_000, 358_000, 0]
    with pytest.raises(InputError, match=r"add up to 99\.9"):
        question.read_answer([30.4, 33.8, 35.7, 0])


@pytest.mark.parametrize("entered", [[4, 0, 6, 0], [0.4, 0, 0.6, 0], ["40%", 0, "60%", 0]])
def test_balls_may_come_as_counts_or_as_their_shares(write_study, entered):
    question = load_study(write_study(study_text(HARVEST + 'input = "balls"\nballs = 10'))).question(
        "harvest"
    )
    assert question.read_answer(entered) == [4, 0, 6, 0]


@pytest.mark.parametrize(
    "entered", [[4, 0, 5, 0], [1, 0, 0, 0], [4.5, 0, 5.5, 0], [2, 0, 3, 0], [11, -1, 0, 0], [10]]
)
def test_a_wrong_number_of_balls_is_refused(write_study, entered):
    question = load_study(write_study(study_text(HARVEST + 'input = "balls"\nballs = 10'))).question(
        "harvest"
    )
    with pytest.raises(InputError):
        question.read_answer(entered)


@pytest.mark.parametrize("area", AREAS, ids=lambda area: area.name)
@pytest.mark.parametrize("language", ["fr", "es", "pt", "sw", "hi", "ar"])
def test_each_translation_has_every_string_with_its_placeholders(area, language):
    def placeholders(name):
        strings = json.loads((area / f"{name}.json").read_text(encoding="utf-8"))
        return {key: set(PLACEHOLDER.findall(text)) for key, text in strings.items()}

    assert placeholders(language) == placeholders("en")
