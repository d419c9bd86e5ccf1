"""Each rule of the default analysis and of the authors' scripts, on subjects made to show it."""

import math

import numpy as np
import pytest
from scipy import stats

from beliefkit.analysis.mimic import analyze_mimic
from beliefkit.errors import InputError
from tests.analysis.mimic.exports import export, subject

SPECIAL = {
    1: [(900, 0.2), (1000, 0.3), (3001, 0.704)],
    2: [],
    3: [(1000, 0.5), (45_200, 0.9)],
    4: [(500, 0.14)],
    5: [(700, 0.995)],
    6: [(700, 0.8), (800, 0.995), (900, 0), (950, 0.995)],
}


@pytest.fixture(scope="module")
def both():
    """The default and the published analysis of one subject with odd screens, and of those left out."""
    frame = export(
        subject("odd", "metaculus", lambda screen: SPECIAL.get(screen, [(2000, 0.5)]), start=0.1),
        subject("bot", "metaculus", lambda screen: [], start=0.1),
        subject("left", **{"participant._index_in_pages": 40, "distribution.24.player.model_data": None}),
        subject("failed", **{"participant.kickout": 1, "distribution.1.player.model_data": None}),
        subject("never came", **{"participant._index_in_pages": 0}),
        subject("no last screen", **{"distribution.24.player.history": "[]"}),
    )
    return analyze_mimic(frame), analyze_mimic(frame, as_published=True)


def first_screens(result, column):
    return result.answers.query("subject == 'odd'")[column].tolist()[:6]


def test_by_default_untouched_screens_count_and_late_edits_do_not(both):
    assert first_screens(both[0], "accuracy") == pytest.approx([70.4, 10, 50, 14, 99.5, 99.5])
    assert all(first_screens(both[0], "counted"))


def test_as_published_scores_are_rounded_late_edits_count_and_untouched_screens_go(both):
    assert first_screens(both[1], "accuracy")[:4] == [70, 10, 90, 14]
    assert first_screens(both[1], "counted")[:3] == [True, False, True]


def test_an_untouched_screen_is_slacked_by_default_but_not_as_published(both):
    assert [result.slackers.set_index("interface")["mean"]["handles"] for result in both] == [2, 1]


def test_everyone_who_started_has_a_fate(both):
    assert both[0].subjects["fate"].tolist() == ["analysed", "bot", "unfinished", "screened out", "analysed"]
    assert both[1].subjects["fate"].tolist()[-1] == "no pay or record"


def test_a_jump_to_the_target_is_flagged_but_undoing_a_reset_is_not(both):
    assert first_screens(both[0], "jumped") == [False] * 4 + [True, False]
    assert 'Check "odd"' in str(both[0])


def test_an_edit_belongs_to_its_second_rounded_up_and_holds_until_the_next(both):
    curve = both[0].paths.query("limit == '45 seconds' and level == '7 bins' and interface == 'handles'")
    assert curve["second"].tolist() == list(range(46))
    early, late = (30 + 10 + 50 + 14) / 4, (70.4 + 10 + 50 + 14) / 4
    assert curve["mean"].tolist() == pytest.approx([10, early, early, early, *[late] * 42])


def test_a_loss_needs_every_screen_of_its_set(both):
    counts = [result.losses.query("interface == 'handles'")["n"].tolist() for result in both]
    assert counts == [[12, 8, 8], [11, 7, 7]]


def test_as_published_intervals_and_tests_take_screens_as_independent():
    random = np.random.default_rng(4)
    scores = random.integers(20, 90, (2, 6, 24))
    comments = ["Great fun!", "Great fun!", "", "Awful.", "Fine", "I hated it", "Nice"]
    frame = export(
        *(
            subject(f"{arm}{n}", arm, lambda screen, row=row: [(1000, row[screen - 1] / 100)])
            | {"survey.1.player.commentary": comments[n + (arm == "bins")]}
            for arm, rows in zip(("ours", "bins"), scores, strict=True)
            for n, row in enumerate(rows)
        )
    )
    result = analyze_mimic(frame, as_published=True)
    ours = scores[0].ravel()
    mean, half = round(ours.mean(), 2), round(stats.t.ppf(0.975, 144) * ours.std(ddof=1) / math.sqrt(144), 2)
    assert result.accuracy.loc[0, ["mean", "low", "high"]].tolist() == pytest.approx(
        [mean, mean - half, mean + half]
    )
    by_screen, by_subject = (
        table.set_index("measure") for table in (result.screen_tests, result.subject_tests)
    )
    assert by_screen["t"]["Overall"] == pytest.approx(
        stats.ttest_ind(ours, scores[1].ravel(), equal_var=False).statistic
    )
    lost = (scores[:, :, :12] - scores[:, :, 12:]).reshape(2, -1)
    assert by_screen["p"]["Loss from 45 to 15 seconds"] == pytest.approx(
        stats.ttest_ind(*lost, equal_var=False).pvalue
    )
    assert by_subject["t"]["Overall"] == pytest.approx(
        stats.ttest_ind(*scores.mean(axis=2), equal_var=False).statistic
    )
    assert (by_subject["t"] * by_subject["d"] < 0).all() and "p_holm" not in by_subject
    # Equal comments count once, and each arm's blank is in the test but not in the means.
    assert (result.sentiment["n"].tolist(), result.sentiment_test.df_within) == ([4, 5], 9)


def test_with_only_bots_there_is_nothing_to_compare():
    with pytest.raises(InputError, match="nobody both finished the study and touched"):
        analyze_mimic(export(subject("bot", steps=lambda screen: [])))
