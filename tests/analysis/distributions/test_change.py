import numpy as np
import pandas as pd
import pytest
from scipy import stats

from beliefkit.analysis.distributions import analyze_distribution
from beliefkit.errors import InputError

RANDOM = np.random.default_rng(11)
ARMS = np.array(["control", "told"] * 20)
PRIOR = RANDOM.dirichlet([2, 2, 2], 40)
POSTERIOR = np.array([RANDOM.dirichlet([2, 2, 9 if arm == "told" else 2]) for arm in ARMS])
LAYOUT = {"columns": ["a", "b", "c"], "edges": "0:6:2", "respondent": "id", "question": "wave", "by": "arm"}


def waves():
    frames = [
        pd.DataFrame(mass, columns=["a", "b", "c"]).assign(id=range(40), arm=ARMS, wave=wave)
        for wave, mass in (("prior", PRIOR), ("posterior", POSTERIOR))
    ]
    return pd.concat([frames[0], frames[1].iloc[:1:-1]], ignore_index=True)


def test_change_pairs_people_by_id_and_compares_the_arms():
    [change] = analyze_distribution(waves(), **LAYOUT).changes
    shift = ((POSTERIOR - PRIOR) @ [1, 3, 5])[2:]
    assert (change.before, change.after, change.unpaired) == ("prior", "posterior", 2)
    assert change.people["mean"].tolist() == pytest.approx(shift)
    told = change.groups.query("measure == 'mean' and group == 'told'").iloc[0]
    assert told["p"] == pytest.approx(stats.ttest_1samp(shift[1::2], 0).pvalue)
    between = change.comparisons.query("measure == 'mean'").iloc[0]
    assert (between["first"], between["second"]) == ("told", "control")
    assert between["t"] == pytest.approx(stats.ttest_ind(shift[1::2], shift[::2], equal_var=False).statistic)


def test_the_findings_say_which_arm_moved_more():
    text = str(analyze_distribution(waves(), **LAYOUT))
    assert 'The effect of "told" against "control" is' in text and ": a clear difference" in text
    assert "Left out: 2 who answered only one" in text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"change": [("prior", "posterio")]}, 'Did you mean "posterior"'),
        ({"change": [("prior", "prior")]}, "twice"),
        ({"by": "wave"}, 'in one group for "prior" and another'),
        ({"edges": {"prior": "0:6:2", "posterior": "0:9:3"}}, "different bins"),
    ],
)
def test_a_change_that_makes_no_sense_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        analyze_distribution(waves(), **{**LAYOUT, "change": [("prior", "posterior")], **options})


def test_calibration_over_many_questions_is_clustered_by_question():
    frame = pd.DataFrame({"a": 1, "b": 1, "round": np.repeat(range(6), 50)})
    result = analyze_distribution(
        frame.assign(y=frame["round"] % 2),
        columns=["a", "b"],
        edges=[0, 1, 2],
        question="round",
        outcome_column="y",
    )
    pit, coverage = result.calibration()
    assert pit["share"].tolist() == pytest.approx([0.1] * 10)
    assert coverage["coverage"].tolist() == pytest.approx([0.5, 0.8, 0.9])
    assert not result.changes
