"""Small screens and assistive technology."""

import json

import pytest

from tests.widgets.conftest import DISTRIBUTION_INPUTS, INPUTS, PROBABILITY_INPUTS, STATIC, get, put, tag
from tests.widgets.drive import Pointer, answer

BINS = "60:122:2"


@pytest.mark.parametrize("name", DISTRIBUTION_INPUTS)
def test_at_360_px_with_31_bins_the_axis_is_labelled_and_nothing_overflows(show, name):
    widget = show(tag(name, edges=BINS), "touch")
    labels = widget.locator(".axis span")
    assert labels.all_inner_texts() == ["60", "70", "80", "90", "100", "110", "120"]
    boxes = labels.evaluate_all("nodes => nodes.map(node => node.getBoundingClientRect().toJSON())")
    assert all(left["right"] < right["left"] for left, right in zip(boxes, boxes[1:], strict=False))  # noqa: RUF007
    assert widget.page.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.parametrize("name", ["sliders", "text", "balls"])
def test_at_360_px_each_of_31_bins_has_a_control_that_fits_a_finger(show, name):
    widget = show(tag(name, edges=BINS), "touch")
    controls = widget.locator(".cell [role=slider], .cell .more")
    sizes = controls.evaluate_all("nodes => nodes.map(node => Math.min(node.offsetWidth, node.offsetHeight))")
    assert (len(sizes), min(sizes)) == (31, 44)
    Pointer(widget.page, "touch").tap(controls.nth(23))
    assert get(widget, "value") == [0] * 23 + [1] + [0] * 7
    assert 0 <= widget.locator(".plot").bounding_box()["y"] < 100, "the chart is still in sight"


@pytest.mark.parametrize("name", ["sliders", "text", "balls"])
@pytest.mark.parametrize("longest", ["Beans and pulses", "I will leave the plot fallow this season"])
def test_at_360_px_long_names_leave_room_for_the_controls(show, name, longest):
    names = json.dumps(["Maize", longest, "Sorghum", "Millet"])
    widget = show(f"<belief-distribution input={name} categories='{names}'></belief-distribution>", "touch")
    controls = widget.locator(".cell [role], .cell input, .cell button")
    boxes = controls.evaluate_all("nodes => nodes.map(node => node.getBoundingClientRect().toJSON())")
    assert min(box["width"] for box in boxes) >= 44
    assert max(box["right"] for box in boxes) <= 360
    assert answer(widget, [20, 50, 30, 0], "touch") == [0.2, 0.5, 0.3, 0]


def test_at_360_px_every_edge_of_unequal_bins_is_labelled(show):
    widget = show(tag("click-and-drag", edges="-inf,-12,-8,-4,-2,0,2,4,8,12,inf"), "touch")
    assert " ".join(widget.locator(".axis span").all_inner_texts()) == "−12 −8 −4 −2 0 2 4 8 12"


@pytest.mark.parametrize("name", ["click-and-drag", "sketch"])
def test_at_360_px_a_finger_sets_any_one_of_31_bins_with_the_buttons(show, name):
    widget = show(tag(name, edges=BINS), "touch")
    pointer = Pointer(widget.page, "touch")
    pointer.tap(widget.get_by_role("button", name="Next bar"), times=2)
    pointer.tap(widget.get_by_role("button", name="More: 94 to 96"), times=3)
    pointer.tap(widget.get_by_role("button", name="Previous bar"))
    pointer.tap(widget.get_by_role("button", name="More: 92 to 94"), times=8)
    weights = get(widget, "weights")
    assert (weights[17], weights.index(max(weights))) == (0.15, 16)


@pytest.mark.parametrize(("device", "language"), [("touch", "ar"), ("mouse", "en")])
def test_axe_finds_nothing_blank_answered_wrong_or_read_only(show, axe, device, language):
    blank = "".join(tag(name, "required", edges="0:8:1") for name in INPUTS)
    answered = "".join(tag(name, "class=answered readout") for name in INPUTS)
    others = tag("balls", 'readonly start="1,2,1"') + tag("buttons", 'start="5"') + tag("text", 'edges="1"')
    page = show(f'<div lang="{language}">{blank}{answered}{others}</div>', device).page
    for name, widget in zip(INPUTS, page.locator(".answered").all(), strict=True):
        put(widget, "value", 7 if name in PROBABILITY_INPUTS else [2, 5, 3])
    page.locator(".answered[input=text]").get_by_role("textbox").first.fill("1,2.3")
    page.locator(".answered[input=handles] .rails + button").click()
    page.locator("[required]").evaluate_all("widgets => widgets.forEach(widget => widget.reportValidity())")
    page.evaluate("scrollTo(0, 0)")
    assert axe(page) == []


def test_the_gallery_opens_from_a_file_with_every_input_and_passes_axe(new_page, axe):
    page = new_page(viewport={"width": 360, "height": 740})
    page.goto((STATIC / "gallery.html").as_uri())
    shown = page.locator(".root").evaluate_all("roots => roots.map(root => root.dataset.input)")
    assert sorted(shown) == sorted(INPUTS)
    assert axe(page) == []
