"""Mouse, touch and keyboard each do everything."""

import pytest

from tests.widgets.conftest import DEVICES, INPUTS, PROBABILITY_INPUTS, get, tag
from tests.widgets.drive import Pointer, answer


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("name", ["click-and-drag", "sliders", "text", "balls", "sketch"])
def test_20_50_30_is_the_same_answer_on_every_device(show, name, device):
    widget = show(tag(name), device)
    assert answer(widget, [20, 50, 30], device) == [0.2, 0.5, 0.3]
    assert get(widget, "complete")
    assert {edit["device"] for edit in get(widget, "log")} == {"keyboard" if name == "text" else device}


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("name", PROBABILITY_INPUTS)
def test_every_device_reports_the_ends_and_the_inside_of_a_scale(show, name, device):
    for report in (0, 7, 10):
        widget = show(tag(name), device)
        assert answer(widget, report, device) == report
        assert get(widget, "complete")
    assert {edit["device"] for edit in get(widget, "log")} == {"keyboard" if name == "number" else device}


@pytest.mark.parametrize("device", DEVICES)
def test_every_device_moves_a_curve(show, device):
    widget = show(tag("handles", edges="0:11:1"), device)
    value = answer(widget, [0, 0, 1] + [0] * 8, device)
    assert get(widget, "state")["data"]["curves"][0][1] == pytest.approx(0.2, abs=0.005)
    assert value[2] > value[8]


@pytest.mark.parametrize("device", ["mouse", "touch"])
def test_typed_inputs_need_no_keyboard(show, device):
    widget = show(tag("text") + tag("number"), device)
    pointer = Pointer(widget.page, device)
    for label, count in [("0 to 10", 2), ("10 to 20", 5), ("20 to 30", 3)]:
        pointer.tap(widget.get_by_role("button", name=f"More: {label}"), times=count)
    assert get(widget, "value") == [0.2, 0.5, 0.3]
    assert get(widget, "log.pop().device") == device
    number = widget.page.locator("belief-probability")
    pointer.tap(number.get_by_role("button", name="More"), times=3)
    pointer.tap(number.get_by_role("button", name="Less"))
    assert get(number, "value") == 2


def test_holding_a_button_repeats_it_as_one_edit(show):
    widget = show(tag("number"))
    widget.get_by_role("button", name="More").hover()
    widget.page.mouse.down()
    widget.page.wait_for_function("document.querySelector('belief-probability').value >= 3")
    widget.page.mouse.up()
    assert [edit["value"] for edit in get(widget, "log")] == [get(widget, "value")]


@pytest.mark.parametrize("name", INPUTS)
def test_a_swipe_over_the_widget_scrolls_the_page_and_leaves_the_answer(show, name):
    widget = show(f'<div style="height:150px"></div>{tag(name)}<div style="height:2000px"></div>', "touch")
    surfaces = ".plot, .report-slider, .dial, .choices, .bowl, .field input"
    box = widget.locator(".rail-track" if name == "handles" else surfaces).first.bounding_box()
    x, y = box["x"] + box["width"] * 0.45, box["y"] + box["height"] * 0.2
    # The finger rests at the end, so that no fling is still running in the next test.
    rest = lambda: widget.page.wait_for_timeout(120)  # noqa: E731
    Pointer(widget.page, "touch").trace([(x, y), (x + 15, y - 120)], steps=4, before_release=rest)
    widget.page.wait_for_function("scrollY > 50")
    assert get(widget, "state.touched") is False
    assert get(widget, "log") == []
