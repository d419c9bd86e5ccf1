"""Time limits and minimum times, which the server keeps."""

from tests.server.samples import QUIZ, recruited
from tests.studies import HARVEST, PAYMENT, RAIN, study_text

GRACE = "grace_seconds = 100"
TIMED = recruited(GRACE, HARVEST + "time_limit = 300", RAIN)


def answer_to(server, question, number=0):
    return server.respondents()[number].answers[question]


def test_a_reload_resets_neither_the_limit_nor_the_minimum(serve):
    server = serve(study_text(RAIN + "time_limit = 300\nmin_time = 100", HARVEST))
    person = server.start()
    assert person.send(7, ms=200_000, expect=409).json()["error"] == "too_early"
    server.clock.advance(120)
    assert 120_000 <= person.look().data["elapsedMs"] < 180_000
    assert person.send(timed_out=True, expect=409).json()["error"] == "too_early"
    person.answer(7, ms=0)
    assert answer_to(server, "rain").seconds == 100


def test_only_edits_made_in_time_and_delivered_within_the_grace_period_count(serve):
    server = serve(TIMED)
    person = server.start()
    server.clock.advance(310)
    assert person.edit([1, 1, 0, 0], ms=299_000).json() == {"saved": True}
    person.edit([0, 0, 1, 0], ms=301_000)
    server.clock.advance(100)
    assert person.edit([0, 0, 0, 1], ms=299_500).json()["late"]
    assert person.send([0, 0, 0, 1], ms=299_900, expect=409).json()["error"] == "time_is_up"
    assert person.look().page == "rain"
    answer = answer_to(server, "harvest")
    assert (answer.state, answer.value, answer.seconds) == ("answered", [500_000, 500_000, 0, 0], 300)
    assert [(edit.ms, edit.late) for edit in server.edits()] == [
        (299_000, False),
        (299_500, True),
        (301_000, True),
    ]


def test_an_answer_given_in_time_counts_when_it_arrives_within_the_grace_period(serve):
    server = serve(TIMED)
    person = server.start()
    server.clock.advance(310)
    person.send([1, 0, 0, 0], expect=409)
    person.answer([1, 0, 0, 0], ms=298_000)
    assert answer_to(server, "harvest").seconds == 298


def test_six_of_ten_balls_are_kept_and_marked_incomplete_and_an_untouched_page_is_missing(serve):
    server = serve(study_text(HARVEST + 'input = "balls"\nballs = 10\ntime_limit = 300'))
    begun, idle = server.start(), server.start()
    begun.edit([4, 2, 0, 0])
    assert "Place exactly 10" in begun.send([4, 2, 0, 0], expect=422).json()["message"]
    server.clock.advance(300)
    for person in (begun, idle, begun):
        person.send(page="harvest", timed_out=True)
    kept, missing = answer_to(server, "harvest"), answer_to(server, "harvest", 1)
    assert (kept.state, kept.entered, kept.value) == ("incomplete", [4, 2, 0, 0], None)
    assert (missing.state, missing.entered, missing.value) == ("timed out", None, None)


def test_time_away_ends_one_page_only(serve):
    server = serve(study_text(RAIN + "time_limit = 300", HARVEST + "time_limit = 300"))
    person = server.start()
    server.clock.advance(5000)
    assert person.look().page == "harvest"
    assert person.data["elapsedMs"] == 0


def test_a_check_that_runs_out_of_time_is_failed(serve):
    server = serve(study_text(QUIZ.format("end").replace("attempts", "time_limit = 60\nattempts"), RAIN))
    person = server.start()
    server.clock.advance(100)
    assert person.look().page is None
    assert server.respondents()[0].status == "screened out"


def test_a_copy_pays_its_accuracy_and_practice_and_an_untouched_screen_pay_nothing(serve):
    copy = '[[question]]\nid = "{}"\ntype = "mimic"\ntext = "Copy"\ntarget = [0.2, 0.5, 0.3]\ntime_limit = 300\n{}'
    screens = [copy.format("trial", "practice = true"), copy.format("first", ""), copy.format("second", "")]
    server = serve(study_text(PAYMENT + 'pay = "all"', *screens))
    person = server.start()
    while person.page != "first":
        assert "commitment" not in person.data or person.data["commitment"] is None
        person.answer([2, 5, 3] if person.page == "trial" else None)
    person.edit([1, 2, 1])
    for _ in range(2):
        server.clock.advance(300)
        person.answer(timed_out=True)
    # 1 − (0.05 + 0 + 0.05) = 90% of 200.
    assert "Bonus KES 180.00 Total KES 280.00" in person.text
