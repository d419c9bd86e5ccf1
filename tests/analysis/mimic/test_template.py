import csv

import pytest

from beliefkit.study import load_study
from beliefkit.study.questions import Mimic


@pytest.fixture
def template(cli, tmp_path):
    cli("init", tmp_path, "--template", "horse-race")
    return tmp_path / "study.toml"


def test_the_screens_are_the_published_targets_in_order_with_no_early_submit(template, shared_data):
    rows = list(csv.DictReader((shared_data / "mimic/targets.csv").read_text(encoding="utf-8").splitlines()))
    screens = load_study(template).paid_questions("text")
    ours = [(n, q.time_limit, q.min_time, q.shape, p) for n, q in enumerate(screens, 1) for p in q.target]
    assert ours == [
        (int(r["screen"]), int(r["seconds"]), int(r["seconds"]), r["shape"], float(r["probability"]))
        for r in rows
    ]
    assert {(str(question.stake), question.rule) for question in screens} == {("0.2", "accuracy")}


def test_one_edit_makes_it_a_race_of_six_in_which_each_arm_keeps_its_input(cli, template):
    assert len(load_study(template).arms) == 4
    text = template.read_text(encoding="utf-8").replace('# { id = "balls"', '{ id = "balls"')
    template.write_text(text.replace('"normalised"', '"raw"'), encoding="utf-8")
    cli("check", template)
    study = load_study(template)
    assert study.arm_ids == ("click-and-drag", "sliders", "text", "handles", "balls", "sketch")
    for arm in study.arm_ids:
        drawn = [page for page in study.pages(arm) if page.type in ("mimic", "distribution")]
        assert [page.input for page in drawn] == [arm] * 27
        assert {page.heights for page in drawn if isinstance(page, Mimic)} == {"raw"}
