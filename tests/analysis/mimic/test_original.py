import csv
import json
from statistics import fmean

import pandas as pd
import pytest

from beliefkit.analysis.mimic import analyze_mimic, published_means
from beliefkit.errors import InputError
from tests.analysis.mimic.exports import export, subject

ARMS = {"ours": "click-and-drag", "bins": "sliders", "number": "text", "metaculus": "handles"}
HISTORY, TARGET = "distribution.3.player.history", "distribution.3.player.model_data"


def test_as_published_gives_the_original_apps_own_score_for_every_screen(cli, shared_data, tmp_path):
    file = shared_data / "mimic/original_app_export.csv"
    rows = list(csv.DictReader(file.read_text(encoding="utf-8-sig").splitlines()))
    scores = {
        (row["participant.code"], screen): 100 * float(row[f"distribution.{screen}.player.score"])
        for row in rows
        for screen in range(1, 25)
    }
    found = cli("analyze", "mimic", file, "--as-published", "--json", "--answers", tmp_path / "s.csv").json

    screens = pd.read_csv(tmp_path / "s.csv").set_index(["subject", "screen"])
    assert screens["accuracy"].to_dict() == pytest.approx(scores, abs=1e-9)
    assert not found["notes"]
    for row in rows:
        touched = [n for n in range(1, 25) if len(json.loads(row[f"distribution.{n}.player.history"])) > 1]
        interface = found["interfaces"][ARMS[row["participant.interface"]]]
        assert interface["screens"] == len(touched)
        assert interface["accuracy"] == round(fmean(scores[row["participant.code"], n] for n in touched), 2)
    assert found["interfaces"]["handles"]["screens"] == 23
    tests = found["screen_tests"] + found["subject_tests"]
    assert {(test["p"], test["note"]) for test in tests} == {(None, "no test: fewer than 5 in a group")}


def test_the_packaged_means_are_the_papers(shared_data):
    ours = published_means()
    files = {"accuracy": "table2_accuracy", "without_slackers": "table5_accuracy_low_slack"}
    files |= {"self_reports": "table3_self_report", "screens": "tableA1_accuracy_by_screen"}
    for name, file in files.items():
        theirs = pd.read_csv(shared_data / f"mimic/published/{file}.csv")
        assert ours[name].to_numpy().ravel().tolist() == theirs["mean"].tolist()


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (
            {HISTORY: '[{"delay_ms": 0, "data": [0, 0'},
            rf'row 3 \(participant "b"\), column "{HISTORY}" is broken JSON',
        ),
        ({HISTORY: "[" * 5000}, "is broken JSON"),
        ({HISTORY: "{}"}, "is not a list of events"),
        ({HISTORY: '[{"delay_ms": 0, "data": [0, 1]}]'}, 'event 1 needs .* 7 numbers in "data"'),
        ({HISTORY: '[{"delay_ms": 5, "data": [0, 0, 0, 0, 0, 0, null]}]'}, "event 1 needs"),
        ({HISTORY: '[{"data": [0, 0, 0, 0, 0, 0, 0]}]'}, "event 1 needs"),
        ({TARGET: "[0.5, -0.1, 0.6]"}, f'"{TARGET}": the target has the negative height -0.1'),
        ({TARGET: "[0.5, 0.9]"}, "the target totals 1.4"),
        ({TARGET: None, HISTORY: "[]"}, "screen 3 is missing, though the participant finished"),
        (
            {"participant.interface": "metaculos"},
            'row 3: "metaculos" is not an arm. Did you mean "metaculus"',
        ),
        ({"participant.code": "a"}, 'row 3: "a" is blank or repeated'),
        ({"survey.1.player.easy": -99}, '"-99" is not from 1 to 7'),
        ({"session.config.beta": 1}, "marks a test session"),
    ],
)
def test_a_damaged_export_is_refused_by_row_and_column(cells, message):
    with pytest.raises(InputError, match=message):
        analyze_mimic(export(subject("a"), subject("b", **cells)))


def test_an_export_without_a_screens_columns_is_refused():
    with pytest.raises(InputError, match="Screen 3 is missing"):
        analyze_mimic(export(subject("a")).drop(columns=HISTORY))


def test_the_filter_that_the_message_offers_leaves_the_damaged_row_out(cli, tmp_path):
    export(subject("a"), subject("b", **{TARGET: None, HISTORY: "[]"})).to_csv(
        tmp_path / "x.csv", index=False
    )
    offered = cli("analyze", "mimic", tmp_path / "x.csv", code=2).err.split('--where "')[1].split('"')[0]
    found = cli("analyze", "mimic", tmp_path / "x.csv", "--where", offered, "--json").json
    assert found["interfaces"]["click-and-drag"]["subjects"] == 1


def test_a_stored_score_that_the_history_does_not_bear_out_is_reported():
    result = analyze_mimic(export(subject("a", **{"distribution.3.player.score": 0.99})))
    assert "On 1 screen the score that the app stored" in str(result)


def test_a_file_of_another_kind_is_refused_with_what_is_expected(cli, tmp_path):
    (tmp_path / "x.csv").write_text("a,b\n1,2\n", encoding="utf-8")
    assert "holds no mimic task" in cli("analyze", "mimic", tmp_path / "x.csv", code=2).err
