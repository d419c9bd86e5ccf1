"""What every input promises about its answer: null until touched, undo, the log, state and read-only."""

import pytest

from tests.widgets.conftest import DISTRIBUTION_INPUTS, INPUTS, PROBABILITY_INPUTS, get, put, tag
from tests.widgets.drive import Pointer, answer


def some_answer(name):
    return 3 if name in PROBABILITY_INPUTS else [20, 50, 30]


def press(widget, name):
    widget.get_by_role("button", name=name, exact=True).click()


@pytest.mark.parametrize("name", INPUTS)
def test_undo_redo_and_an_undoable_reset(show, name):
    widget = show(tag(name))
    assert [get(widget, key) for key in ("value", "weights", "complete")] == [None, None, False]
    value = answer(widget, some_answer(name), "keyboard")
    press(widget, "Reset")
    assert get(widget, "value") is None
    press(widget, "Undo")
    assert get(widget, "value") == value
    press(widget, "Redo")
    assert get(widget, "value") is None
    widget.page.keyboard.press("Control+z")
    assert get(widget, "value") == value
    assert [(edit["action"], edit["device"]) for edit in get(widget, "log")[-4:]] == [
        ("reset", "mouse"),
        ("undo", "mouse"),
        ("redo", "mouse"),
        ("undo", "keyboard"),
    ]


def test_undoing_the_only_edit_leaves_the_question_untouched(show):
    widget = show(tag("buttons"))
    answer(widget, 0)
    press(widget, "Undo")
    assert get(widget, "value") is None
    answer(widget, 4)
    assert widget.get_by_role("button", name="Redo").is_disabled()


@pytest.mark.parametrize("name", INPUTS)
def test_a_starting_answer_is_null_until_it_is_kept(show, name):
    start, kept = ("5", 5) if name in PROBABILITY_INPUTS else ("2,5,3", [0.2, 0.5, 0.3])
    widget = show(tag(name, f'start="{start}" required'))
    assert get(widget, "value") is None
    assert get(widget, "validationMessage") == "Please change the answer shown, or keep it."
    press(widget, "Keep this")
    assert get(widget, "value") == pytest.approx(kept)
    assert [edit["action"] for edit in get(widget, "log")] == ["confirm"]
    press(widget, "Reset")
    assert get(widget, "value") is None


@pytest.mark.parametrize("name", INPUTS)
def test_the_log_replays_the_answer_on_a_read_only_twin(show, name):
    widget = show(tag(name) + tag(name, "readonly"))
    twin = widget.page.locator("[readonly][input]")
    twin.evaluate("twin => { twin.heard = 0; for (const on of ['input', 'change', 'edit']) twin.addEventListener(on, () => twin.heard++) }")  # fmt: skip # noqa: E501
    answer(widget, some_answer(name))
    log = get(widget, "log")
    assert [edit["ms"] for edit in log] == sorted(edit["ms"] for edit in log)
    for edit in log:
        put(twin, "state", edit["state"])
        assert [get(twin, "value"), get(twin, "weights")] == [edit["value"], edit["weights"]]
    drawing = "paths => paths.map(path => path.getAttribute('d'))"
    marks = ".bars, .anchors, .line, .stacks"
    assert twin.locator(marks).evaluate_all(drawing) == widget.locator(marks).evaluate_all(drawing)
    assert get(twin, "heard") == 0


@pytest.mark.parametrize("name", INPUTS)
def test_a_read_only_widget_cannot_be_changed(show, name):
    widget = show(tag(name, "readonly"))
    value = 3 if name in PROBABILITY_INPUTS else [0.2, 0.5, 0.3]
    put(widget, "value", value)
    Pointer(widget.page).tap(
        widget.locator(".plot, .dial, .track, .bowl, .choices, .field input").first, 0.8, 0.7
    )
    get(widget, "focus()")
    for key in ("ArrowUp", "9", "Delete"):
        widget.page.keyboard.press(key)
    assert get(widget, "value") == pytest.approx(value)
    assert get(widget, "log") == []
    assert widget.get_by_role("button").count() == 0


def test_a_drag_fires_input_as_it_goes_and_one_change_and_edit_at_its_end(show):
    widget = show(tag("sketch"))
    widget.evaluate(
        """widget => { widget.heard = [];
        for (const on of ['input', 'change', 'edit']) widget.addEventListener(on, () => widget.heard.push(on)) }"""
    )
    Pointer(widget.page).drag(widget.locator(".plot"), (0.1, 0.2), (0.9, 0.8))
    *during, change, edit = get(widget, "heard")
    assert (set(during), change, edit) == ({"input"}, "change", "edit")
    assert len(during) >= 3


def test_typing_a_number_is_one_edit_and_one_input_event_for_each_key(show):
    widget = show(tag("number", 'scale="100"'))
    widget.evaluate(
        "widget => { widget.inputs = 0; widget.addEventListener('input', () => widget.inputs++) }"
    )
    answer(widget, 100, "keyboard")
    assert get(widget, "inputs") == 3
    assert [(edit["action"], edit["value"]) for edit in get(widget, "log")] == [("type", 100)]


@pytest.mark.parametrize("name", DISTRIBUTION_INPUTS)
def test_a_value_that_is_set_comes_back_the_same(show, name):
    widget = show(tag(name, edges="0:5:1"))
    put(widget, "value", [0, 0.1, 0.6, 0.1, 0.2])
    assert get(widget, "value") == pytest.approx([0, 0.1, 0.6, 0.1, 0.2], abs=1e-12)
    assert get(widget, "complete")
    put(widget, "value", None)
    assert get(widget, "value") is None


@pytest.mark.parametrize(
    ("name", "key", "wrong"),
    [
        ("sketch", "value", [0.5, 0.5]),
        ("sketch", "value", [1, -1, 1]),
        ("sketch", "value", [0, 0, 0]),
        ("sketch", "value", ["1", "2", "3"]),
        ("buttons", "value", 11),
        ("buttons", "value", 0.7),
        ("sketch", "state", {"v": 2, "input": "sketch", "touched": True, "data": [1, 1, 1]}),
        ("sketch", "state", {"v": 1, "input": "sliders", "touched": True, "data": [1, 1, 1]}),
        ("balls", "state", {"v": 1, "input": "balls", "touched": True, "data": [9, 1, 1]}),
        ("click-and-drag", "state", {"v": 1, "input": "click-and-drag", "data": [[0, 1], [7, 1]]}),
        ("handles", "state", {"v": 1, "input": "handles", "data": {"curves": [[0.9, 0.5, 1]]}}),
    ],
)
def test_setting_something_impossible_throws_and_keeps_the_answer(show, name, key, wrong):
    widget = show(tag(name))
    put(widget, "value", some_answer(name))
    before = get(widget, "state")
    with pytest.raises(Exception, match=f"RangeError: {key} must be null or"):
        put(widget, key, wrong)
    assert get(widget, "state") == before


def test_the_answer_survives_a_move_a_new_language_and_a_new_width(show):
    widget = show(f'<div style="width:800px">{tag("text")}</div><p id="elsewhere" style="width:200px"></p>')
    answer(widget, [20.5, 49.5, 30])
    widget.evaluate("widget => { elsewhere.append(widget); widget.lang = 'fr' }")
    assert get(widget, "value") == [0.205, 0.495, 0.3]
    press(widget, "Annuler")
    assert get(widget, "weights") == [20.5, 49.5, 0]
