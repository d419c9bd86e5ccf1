import numpy as np
import pandas as pd
import pytest

from beliefkit.analysis.distributions import analyze_distribution, read_answers
from beliefkit.errors import InputError

EDGES = [0, 10, 20, 40]
COLUMNS = ["low", "mid", "high"]
WIDE = pd.DataFrame(
    {"id": ["007", "b", "c"], "arm": ["x", "y", "x"], "low": [2, 0, 10], "mid": [5, 0, 0], "high": [3, 0, 0]}
)
LONG = WIDE.melt(["id", "arm"], var_name="name", value_name="beans")
LONG["bin"] = LONG["name"].map({"low": 1, "mid": 2, "high": 3})


def wide(frame=WIDE, **options):
    return read_answers(frame, **{"columns": COLUMNS, "edges": EDGES, "respondent": "id", **options})[0]


def long(frame=LONG, **options):
    return read_answers(frame, **{"respondent": "id", "value": "beans", "edges": EDGES, **options})[0]


def test_each_answer_is_divided_by_its_own_total_and_all_zero_is_untouched():
    answers = wide()
    assert answers.respondents.tolist() == ["007", "b", "c"]
    assert answers.states.tolist() == ["answered", "untouched", "answered"]
    assert answers.probabilities[0].tolist() == [0.2, 0.5, 0.3]


@pytest.mark.parametrize("bins", [[1, 2, 3], [0, 1, 2], [5, 15, 25], ["0 to 10", "10 TO 20", "20 to 40"]])
def test_a_shuffled_long_table_gives_the_same_answers_however_its_bins_are_written(bins):
    answers = long(LONG.assign(bin=np.array(bins)[LONG["bin"] - 1]).sample(frac=1, random_state=1))
    assert answers.weights[np.argsort(answers.respondents)].tolist() == WIDE[COLUMNS].to_numpy().tolist()


def test_named_bins_need_their_order_before_they_meet_edges():
    with pytest.raises(InputError, match="--bin-order"):
        long(bin="name")
    assert long(LONG.sort_values("name"), bin="name", bin_order=COLUMNS).weights[0].tolist() == [2, 5, 3]


def test_categories_without_an_order_get_no_ranked_loss_and_no_mean():
    result = analyze_distribution(LONG, respondent="id", bin="name", value="beans", outcome="MID")
    [group] = result.to_dict()["groups"]
    assert (group["mean"], group["ranked_loss"]) == (None, None)
    assert group["quadratic_score"] == pytest.approx(0.81 / 2)


def test_a_blank_is_not_a_zero_unless_the_user_says_so():
    assert long(LONG.iloc[1:]).states.tolist() == ["untouched", "answered", "partly blank"]
    assert long(LONG.iloc[1:], blank_as_zero=True).probabilities[2].tolist() == [0, 5 / 8, 3 / 8]


@pytest.mark.parametrize("code", [-99, 999, "refused"])
def test_a_missing_code_is_refused_until_it_is_named(code):
    frame = WIDE.assign(mid=[5, 0, code])
    with pytest.raises(InputError, match=f'column "mid", row 2: "{code}".*--missing'):
        wide(frame)
    assert wide(frame, missing=[code]).states[2] == "partly blank"


def test_99_percent_is_not_taken_for_a_code():
    assert wide(WIDE.assign(low=[2, 0, 99], mid=[5, 0, 1])).probabilities[2, 0] == 0.99


def test_the_starting_shape_counts_as_untouched():
    assert wide(start=[20, 50, 30]).states.tolist() == ["untouched", "untouched", "answered"]


def test_outcomes_fall_in_bins_that_are_closed_on_the_left_and_at_the_very_end():
    assert wide(WIDE.assign(y=[10, None, 40]), outcome_column="y").outcomes.tolist() == [1, -1, 2]
    assert wide(outcome=41, allow_outside=True).outcomes.tolist() == [2, 2, 2]


def test_a_code_is_not_scored_just_because_an_open_bin_could_hold_it():
    options = {"edges": "-inf,0,5,inf", "outcome_column": "y"}
    with pytest.raises(InputError, match=r'row 1: "-99" .* looks like a code'):
        wide(WIDE.assign(y=[3, -99, -20]), **options)
    assert wide(WIDE.assign(y=[3, -99, -20]), missing="-99", **options).outcomes.tolist() == [1, -1, 0]


def test_a_blank_group_is_kept_under_a_name_of_its_own():
    assert list(wide(WIDE.assign(arm=["x", None, "y"]), by="arm").groups) == ["x", "(blank)", "y"]


@pytest.mark.parametrize(
    ("read", "frame", "options", "message"),
    [
        (wide, WIDE, {"edges": [0, 10, 20]}, "3 columns, but the edges give 2 bins"),
        (wide, WIDE, {"edges": [0, 20, 10, 30]}, "--edges: edges must increase"),
        (wide, WIDE, {"columns": ["low", "midd", "high"]}, 'Did you mean "mid"'),
        (wide, WIDE, {"columns": ["low", "LOW", "high"]}, "names a column twice"),
        (wide, WIDE, {"outcome": 41}, "41 is outside the bins"),
        (wide, WIDE, {"outcome": {"rain": 5}}, 'question "rain", which is not there'),
        (wide, WIDE, {"outcome": 5, "outcome_column": "low"}, "not both"),
        (wide, WIDE, {"values": [1, 2]}, "2 values for 3 bins"),
        (wide, WIDE.assign(y=[1, 400, 2]), {"outcome_column": "y"}, 'row 1: "400" is outside the bins'),
        (wide, WIDE.assign(id="a"), {}, "has answered already"),
        (wide, WIDE.assign(id=["a", "", "c"]), {}, "row 1.* names no respondent"),
        (wide, WIDE.iloc[:0], {}, "no rows"),
        (long, LONG, {"edges": "0:40:10"}, r"has 3 bin\(s\) .* the edges give 4"),
        (long, LONG, {"value": "p"}, "for a wide one, --columns"),
        (long, pd.concat([LONG, LONG]), {}, "second row for the same bin.*--question"),
        (long, LONG.assign(arm=[*"xyxxyxxyy"]), {"by": "arm"}, 'row 8: "y" differs from the earlier rows'),
    ],
)
def test_a_table_that_cannot_be_right_is_refused_with_the_place_and_the_fix(read, frame, options, message):
    with pytest.raises(InputError, match=message):
        read(frame, **options)


def test_cumulative_probabilities_are_not_taken_for_weights():
    rows = pd.DataFrame({"a": [0.2, 0.1, 0.3, 0, 0.5], "b": [0.7, 0.5, 0.8, 0.4, 0.9], "c": 1})
    with pytest.raises(InputError, match="cumulative"):
        read_answers(rows, columns=["a", "b", "c"], edges="0:3:1")


def test_a_code_among_the_bins_numbers_is_refused_but_uneven_midpoints_are_not():
    rows = pd.DataFrame({"respondent": "a", "bin": [1, 2, 99], "probability": [1, 1, 2]})
    with pytest.raises(InputError, match="neither even steps nor values within the edges"):
        read_answers(rows, edges=[0, 1, 2, 3])
    assert read_answers(rows, edges=[0, 1.5, 3, 200])[0].probabilities.tolist() == [[0.25, 0.25, 0.5]]


def test_groups_are_read_as_in_the_analysis_of_events():
    rows = pd.DataFrame({"a": 1, "b": 1, "arm": ["Told", "told ", "control", "Told"], "none": ""})
    assert list(read_answers(rows, columns=["a", "b"], by="arm")[0].groups) == [
        "Told",
        "Told",
        "control",
        "Told",
    ]
    with pytest.raises(InputError, match="gives no groups"):
        read_answers(rows, columns=["a", "b"], by="none")
