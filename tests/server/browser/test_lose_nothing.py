"""Reloads, tabs, restarts and a bad connection."""

import time
from urllib.parse import urlsplit

from tests.server.browser.respond import go_on, page_id, press_next, reach, value, wait_until_saved, widget
from tests.server.harness import serving
from tests.server.samples import UNPAID, recruited
from tests.studies import HARVEST, RAIN, study_text
from tests.widgets.drive import Pointer, answer

DRAWING = study_text(HARVEST, RAIN)
COMMENT = '[[question]]\nid = "comment"\ntype = "text"\ntext = "Why?"\n'
AGE = '[[question]]\nid = "age"\ntype = "number"\ntext = "Age?"\n'


def add_point(page, bin, height):
    Pointer(page).tap(widget(page).locator(".plot"), (bin + 0.5) / 4, height)


def stored_weights(server):
    return [edit.entered for edit in server.edits()]


def made_weights(page):
    return widget(page).evaluate("widget => widget.log.map(edit => edit.weights)")


def test_a_reload_the_back_button_and_another_browser_bring_the_drawing_back(serve, new_page):
    server, page = serve(DRAWING), new_page()
    page.goto(server.url)
    drawn = answer(widget(page), [0, 70, 30, 0])
    state = widget(page).evaluate("widget => widget.state")
    page.reload()
    assert value(page) == drawn
    page.go_back()
    page.go_forward()
    assert value(page) == drawn
    add_point(page, 2, 0.9)
    wait_until_saved(page)
    other = new_page()
    other.goto(page.url)
    assert (
        widget(other).evaluate("widget => widget.state")
        == widget(page).evaluate("widget => widget.state")
        != state
    )
    assert len(server.respondents()) == 1


def test_ten_seconds_offline_in_mid_drawing_lose_no_edit(serve, new_page):
    server, page = serve(DRAWING), new_page()
    page.goto(server.url)
    add_point(page, 1, 0.8)
    wait_until_saved(page)
    page.context.set_offline(True)
    back_at = time.monotonic() + 10
    add_point(page, 2, 0.4)
    Pointer(page).drag(widget(page).locator(".plot"), (0.625, 0.4), (0.625, 0.6))
    page.locator(".offline", has_text="No connection").wait_for()
    made = made_weights(page)
    press_next(page)
    page.wait_for_timeout(max(0, back_at - time.monotonic()) * 1000)
    assert page_id(page) == "harvest" and len(stored_weights(server)) == 1
    page.context.set_offline(False)
    reach(page, "rain")
    assert stored_weights(server) == made and len(made) == 3
    assert server.respondents()[0].answers["harvest"].entered == made[-1]
    assert page.locator(".offline").inner_text() == ""


def test_edits_outlive_a_closed_tab_a_stopped_server_and_the_wrong_database(write_study, new_page, tmp_path):
    study, page = write_study(DRAWING), new_page()
    with serving(study) as server:
        page.goto(server.url)
        add_point(page, 1, 0.8)
        wait_until_saved(page)
    add_point(page, 2, 0.4)
    made, link, port = made_weights(page), page.url, urlsplit(server.url).port
    with serving(study, tmp_path / "other.sqlite", port=port):
        page.get_by_text("This link does not work").wait_for()
    tab = page.context.new_page()
    page.close()
    with serving(study, port=port) as server:
        tab.goto(link)
        wait_until_saved(tab)
        assert stored_weights(server) == made
        assert widget(tab).evaluate("widget => widget.weights") == made[-1]


def test_a_second_tab_follows_and_a_stale_browser_overwrites_nothing(serve, new_page):
    server, page, stale = serve(UNPAID), new_page(), new_page()
    link, tab = server.start().link, page.context.new_page()
    for each in (page, tab, stale):
        each.goto(link)
    answer(widget(page), 7)
    while value(tab) != 7:
        tab.wait_for_timeout(20)
    go_on(page)
    reach(tab, "harvest")
    answer(widget(stale), 2)
    go_on(stale)
    assert "Your first answer stands" in stale.locator(".told").inner_text()
    assert page_id(stale) == "harvest" and value(stale) is None
    assert server.respondents()[0].value("rain") == 7


def test_the_completion_link_appears_only_after_the_last_save_is_confirmed(serve, new_page):
    server, page, held = serve(recruited('link = "panel"\ncompletion_code = "DONE"', RAIN)), new_page(), []
    page.goto(f"{server.url}/?PROLIFIC_PID=abc")
    page.route("**/api/answer", lambda route: held.append(route))
    answer(widget(page), 7)
    press_next(page)
    page.wait_for_timeout(5000)
    # A failure, then the page of a Wi-Fi login, which says 200.
    for reply in (
        {"status": 503, "json": {"error": "unavailable"}},
        {"body": "<h1>Sign in to the Wi-Fi</h1>"},
    ):
        while not held:
            page.wait_for_timeout(20)
        with page.expect_request("**/api/answer"):
            held.pop().fulfill(**reply)
        assert "DONE" not in page.content() and server.respondents()[0].status == "unfinished"
    while not held:
        page.wait_for_timeout(20)
    held.pop().continue_()
    assert page.get_by_role("link", name="Complete your submission").get_attribute("href").endswith("cc=DONE")
    assert server.respondents()[0].value("rain") == 7


def test_typing_survives_a_reload_and_an_unclear_number_is_asked_again(serve, new_page):
    server, page = serve(study_text(COMMENT, AGE)), new_page()
    page.goto(server.url)
    page.get_by_role("textbox").press_sequentially("=1+1")
    page.reload()
    go_on(page)
    page.get_by_role("textbox").fill("1,2.3")
    press_next(page)
    page.locator(".problem", has_text="Enter a number.").wait_for()
    page.get_by_role("textbox").fill("12,5")
    go_on(page)
    assert [answer.value for answer in server.respondents()[0].answers.values()] == ["=1+1", 12.5]


def test_a_reload_keeps_the_clock_and_edits_that_come_too_late_are_said_not_to_count(serve, new_page):
    server, page = serve(study_text(HARVEST + "time_limit = 600\nmin_time = 300", RAIN)), new_page()
    page.clock.install()
    page.goto(server.url)
    reach(page, "harvest")
    add_point(page, 1, 0.8)
    wait_until_saved(page)
    [in_time] = made_weights(page)
    server.clock.advance(120)
    page.reload()
    assert page.get_by_role("timer").inner_text() in ["8:00", *(f"7:{second:02}" for second in range(60))]
    assert page.locator("form button.primary").is_disabled()

    page.context.set_offline(True)
    add_point(page, 2, 0.4)
    server.clock.advance(600)
    page.clock.fast_forward(600_000)
    page.context.set_offline(False)
    reach(page, "rain")
    assert "do not count" in page.locator(".told").inner_text()
    assert server.respondents()[0].answers["harvest"].entered == in_time
    assert [edit.late for edit in server.edits()] == [False, True]


def test_a_shared_device_keeps_its_respondents_apart(serve, new_page):
    server, page = serve(recruited("shared_device = true", RAIN)), new_page()
    page.goto(server.url)
    answer(widget(page), 7)
    wait_until_saved(page)
    page.goto(server.url)
    page.get_by_role("link", name="Continue where they stopped").click()
    reach(page, "rain")
    go_on(page)
    page.get_by_role("link", name="Start the next respondent").click()
    reach(page, "rain")
    assert value(page) is None
    answer(widget(page), 2)
    go_on(page)
    assert [each.value("rain") for each in server.respondents()] == [7, 2]
