"""Crosetto and de Haan's 375 real people, against values computed apart from beliefkit."""

import json
import runpy
from collections import defaultdict
from pathlib import Path
from statistics import fmean

import pytest

from tests.studies import read_rows

SCRIPT = Path(__file__).parents[3] / "examples/crosetto_de_haan/replicate.py"
OPTIONS = "--respondent ID --bin bin --value value --question prediction --by treatment --edges 60:122:2"


def test_the_file_as_it_stands_agrees_with_a_plain_python_calculation(cli, shared_data):
    file = shared_data / "nyc/temperature_predictions_data.csv"
    heights, groups = defaultdict(lambda: [0.0] * 31), defaultdict(list)
    for row in read_rows(file):
        heights[row["prediction"], row["treatment"], row["ID"]][int(row["bin"]) - 1] = float(row["value"])
    for (question, arm, _), answer in heights.items():
        if sum(answer):
            groups[question, arm].append([height / sum(answer) for height in answer])

    found = cli("analyze", "distribution", file, *OPTIONS.split(), "--outcome", "1=85", "--json").json

    assert found["left_out"] == {"untouched": 750 - sum(map(len, groups.values()))}
    assert len(found["groups"]) == 8
    for group in found["groups"]:
        answers = groups[group["question"], group["group"]]
        assert group["n"] == len(answers)
        mean = fmean(sum(p * (61 + 2 * k) for k, p in enumerate(answer)) for answer in answers)
        assert group["mean"] == pytest.approx(mean, abs=1e-9)
        scores = [
            fmean(0.5 + p[12] - sum(x * x for x in p) / 2 for p in answers),
            fmean(p[12] / sum(x * x for x in p) ** 0.5 for p in answers),
            fmean(sum((sum(p[: k + 1]) - (k >= 12)) ** 2 for k in range(31)) for p in answers),
        ]
        ours = [group["quadratic_score"], group["spherical_score"], group["ranked_loss"]]
        assert ours == (pytest.approx(scores, abs=1e-9) if group["question"] == "1" else [None] * 3)
    assert any("very same shape" in warning for warning in found["warnings"])


@pytest.fixture(scope="module")
def script():
    return runpy.run_path(str(SCRIPT))


@pytest.fixture
def expected(shared_data):
    found = json.loads((shared_data / "nyc/expected.json").read_text(encoding="utf-8"))
    return found["as_published"], found["standard"]


def key(interface):
    return interface.lower().replace("-", "_")


def same(row, columns, wanted, names):
    assert [row[name] for name in columns] == pytest.approx([wanted[name] for name in names], abs=1e-9)


def test_the_replication_matches_the_published_and_the_corrected_values(
    script, expected, shared_data, tmp_path, capsys
):
    script["main"]([str(shared_data / "nyc"), "--json", "--figure", str(tmp_path / "figure.svg")])
    tables, (published, standard) = json.loads(capsys.readouterr().out), expected
    assert [len(rows) for rows in tables.values()] == [4, 8, 6, 4, 20, 30]
    for row in tables["sample"]:
        arm = key(row["Interface"])
        assert (row["Subjects"], row["Kept"]) == (published["n_total"][arm], published["n_kept"][arm])
        assert 100 * row["Single-bin answers"] == pytest.approx(
            published["single_bin_percent_of_answers"][arm]
        )
    for row in tables["table6"]:
        arm, year = key(row["Interface"]), row["Year"]
        same(
            row,
            ["Mean", "Published low", "Published high"],
            published["table6"][arm][year],
            ["mean", "low", "high"],
        )
        same(
            row,
            ["Corrected low", "Corrected high"],
            standard["mean_of_subject_means"][arm][year],
            ["ci_low", "ci_high"],
        )
    *arms, average, pooled = tables["warming"]
    for row in arms:
        same(row, ["Mean", "Low"], standard["warming_by_arm"][key(row["Interface"])], ["mean", "ci_low"])
    same(average, ["Mean"], published, ["warming"])
    same(pooled, ["Mean", "High"], standard["warming_pooled"], ["mean", "ci_high"])
    for row in tables["outcome_tests"]:
        same(row, ["t", "df", "p"], published["t_against_85"][key(row["Interface"])], ["t", "df", "p"])
    sources = [
        published["qsr"],
        *(standard[name] for name in ("quadratic", "spherical", "rps", "mass_on_true_bin")),
    ]
    scores = dict(zip(script["SCORES"].values(), sources, strict=True))
    for row in tables["table7"]:
        same(row, ["Mean", "SD"], scores[row["Score"]]["by_arm"][key(row["Interface"])], ["mean", "sd"])
    for row in tables["score_tests"]:
        test = scores[row["Score"]]["welch"][f"{key(row['First'])}_minus_{key(row['Second'])}"]
        same(row, ["t", "df", "p", "d"], test, ["t", "df", "p", "cohen_d"])
    means = {(row["Year"], key(row["Interface"])): row for row in tables["table6"]}
    for printed in read_rows(shared_data / "nyc/table6_nyc_means.csv"):
        row = means[printed["year"], printed["interface"]]
        rounded = [round(row[name], 2) for name in ("Mean", "Published low", "Published high")]
        assert rounded == [float(printed[name]) for name in ("mean", "low", "high")]
    means = {(row["Score"], key(row["Interface"])): row for row in tables["table7"]}
    for printed in read_rows(shared_data / "nyc/table7_nyc_scores.csv"):
        for score, name in (("Quadratic, as published", "quadratic"), ("Spherical", "spherical")):
            row = means[score, printed["interface"]]
            rounded = [round(row["Mean"], 3), round(row["SD"], 3)]
            assert rounded == [float(printed[f"{name}_mean"]), float(printed[f"{name}_sd"])]
    assert "Corrected interval of the mean" in (tmp_path / "figure.svg").read_text(encoding="utf-8")


def test_pools_and_benchmarks_match_the_expected_values(script, expected, shared_data):
    published, standard = expected
    result = script["analyze_distribution"](script["load"](shared_data / "nyc")[1])
    for (year, arm), rows in result.table("pools").groupby(["question", "group"]):
        assert rows["linear"].tolist() == pytest.approx(
            published["aggregate_distribution"][key(arm)][year], abs=1e-12
        )
    scores = result.table("scores").set_index(["score", "group"])
    for arm in script["ARMS"].values():
        for ours, theirs in {
            "quadratic_score": "quadratic",
            "spherical_score": "spherical",
            "ranked_loss": "rps",
        }.items():
            row = scores.loc[ours, arm]
            same(row, ["t", "p"], standard["t_against_uniform"][theirs][key(arm)], ["t", "p"])
            same(row, ["pool"], standard["score_of_aggregate"][theirs], [key(arm)])
            same(row, ["uniform"], standard["uniform_forecast"], [theirs])
        row, logs = scores.loc["log_loss", arm], standard["log"][key(arm)]
        assert (row["infinite"], -row["finite_mean"]) == pytest.approx(
            (logs["n_infinite"], logs["mean_ln_of_finite"])
        )
