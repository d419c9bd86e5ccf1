import pytest

STUDY = """
title = "Two screens"
arm = [
  { id = "few", input = "balls" },
  { id = "many", input = "balls", question.b.balls = 50 },
  { id = "pen", input = "sketch" },
]
[[question]]
id = "a"
type = "mimic"
text = "Copy it."
target = [0.2, 0.5, 0.3]
time_limit = 1.5
[[question]]
id = "b"
type = "mimic"
text = "Copy it."
shape = "bimodal"
size = 9
"""


@pytest.fixture
def study(cli, write_study):
    path = write_study(STUDY)
    cli("simulate", path, "-n", 21, "--seed", 2)
    return path


def test_a_study_and_its_data_in_any_format_give_the_same_analysis(cli, study, tmp_path):
    expected = cli("analyze", "mimic", study, "--json").json["interfaces"]
    assert set(expected) == {"balls (few)", "balls (many)", "sketch"}
    for kind, name in (("csv", ""), ("dta", "answers.dta"), ("xlsx", "")):
        cli("data", study, "--out", tmp_path / kind, "--format", kind)
        found = cli("analyze", "mimic", tmp_path / kind / name, "--json").json["interfaces"]
        assert found == {arm: pytest.approx(values) for arm, values in expected.items()}


def test_another_design_gets_its_report_without_the_papers_means(cli, study, tmp_path):
    cli("analyze", "mimic", study, "--as-published", "--where", "arm == 'pen'", "--out", tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert "No time limit" in page and "in 1 arm." in page and "Simulated respondents" in page
    assert "Beside the paper" not in page
