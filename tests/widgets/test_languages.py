"""Wording, numbers and direction."""

import json
import re
from fractions import Fraction

import pytest

from beliefkit.study import load_study
from tests.widgets.conftest import STATIC, get, put, tag
from tests.widgets.drive import Pointer, answer

WORDING = STATIC.parent / "study/wording/widgets"
LANGUAGES = ["fr", "es", "pt", "sw", "hi", "ar"]


def wording(language):
    return json.loads((WORDING / f"{language}.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_language_has_every_string_and_the_widget_speaks_it(show, language):
    def placeholders(texts):
        return {key: sorted(re.findall(r"{\w+}", text)) for key, text in texts.items()}

    assert placeholders(wording(language)) == placeholders(wording("en"))
    widget = show(f'<div lang="{language}-XX">{tag("wheel")}</div>')
    assert widget.locator(".hint").text_content() == wording(language)["hint_wheel"]


@pytest.mark.parametrize("language", ["de", "not a language", "ES-ES-2"])
def test_an_unknown_language_still_gives_a_working_widget(show, language):
    assert answer(show(tag("buttons", f'lang="{language}"')), 4) == 4


def test_any_string_can_be_overridden_and_stays_text(show):
    overrides = """wording='{"hint_balls": "<b>Put</b> {count} stones"}'"""
    widget = show(f"""<belief-distribution input="balls" categories='["<i>a</i>","$&"]' {overrides}>""")
    assert widget.locator(".hint").inner_text() == "<b>Put</b> 10 stones"
    assert widget.locator(".axis span").all_text_contents() == ["<i>a</i>", "$&"]
    assert widget.get_by_role("button", name="More: $&").count() == 1


@pytest.mark.parametrize(
    ("language", "axis", "label"), [("fr", "2,5", "12,5\u202f%"), ("ar-EG", "٢٫٥", "١٢٫٥٪\u061c")]
)
def test_numbers_follow_the_locale(show, language, axis, label):
    widget = show(tag("sliders", f'lang="{language}"', edges="0,2.5,5"))
    put(widget, "value", [1, 7])
    assert widget.locator(".axis span").nth(1).text_content() == axis
    assert widget.locator(".value").first.text_content().replace("\u00a0", "\u202f") == label


@pytest.mark.parametrize(("name", "device"), [("sliders", "touch"), ("sliders", "mouse"), ("balls", "mouse")])
def test_right_to_left_all_on_the_lowest_bin_is_stored_as_the_lowest(show, name, device):
    widget = show(f'<div dir="rtl" lang="ar">{tag(name, edges="0:80:10")}</div>', device)
    assert answer(widget, [1] + [0] * 7, device) == [1] + [0] * 7
    lowest = widget.locator("[aria-valuetext]").first
    assert lowest.get_attribute("aria-label") == "من 0 إلى 10"
    assert "100" in lowest.get_attribute("aria-valuetext")
    zero, bar = widget.locator(".axis span").first, widget.locator(".bars")
    assert zero.text_content() == "0"
    assert bar.evaluate("bar => bar.getBBox().x") < 20
    assert zero.bounding_box()["x"] < widget.locator(".plot").bounding_box()["x"]


def test_right_to_left_a_tap_over_the_lowest_label_is_the_lowest_bin(show):
    widget = show(f'<div dir="rtl" lang="ar">{tag("sketch")}</div>')
    Pointer(widget.page).tap(widget.locator(".plot"), 0.1, 0.5)
    assert get(widget, "value") == [1, 0, 0]
    assert widget.get_by_role("slider").get_attribute("aria-valuetext").startswith("من 0 إلى 10: 100")


@pytest.mark.parametrize(
    ("language", "typed", "meant"),
    [
        ("en", "12,5", 12.5),
        ("fr", "12.5", 12.5),
        ("en", "٢٥", 25),
        ("ar", "١٢٫٥", 12.5),
        ("hi", "२५", 25),
        ("en", " 40 % ", 40),
        ("fr", "33,333", 33.333),
        ("en", "1,2.3", None),
        ("en", "1,250", None),
        ("es", "1.250", None),
        ("en", "-5", None),
        ("en", "1e2", None),
    ],
)
def test_a_typed_number_is_understood_or_shown_to_be_wrong(show, language, typed, meant):
    widget = show(tag("text", f'lang="{language}"'))
    first, second, _ = widget.get_by_role("textbox").all()
    second.fill("50")
    first.fill(typed)
    first.blur()
    assert first.input_value() == typed
    assert get(widget, "weights")[1] == 50
    if meant is None:
        assert typed in widget.locator(".note").first.inner_text()
        assert (get(widget, "value"), get(widget, "complete")) == (None, False)
    else:
        assert (get(widget, "weights")[0], get(widget, "complete")) == (meant, True)


def test_three_steps_of_a_tenth_are_three_tenths(show):
    widget = show(tag("text", 'total="100"'))
    get(widget, "focus()")
    for _ in range(3):
        widget.page.keyboard.press("Shift+ArrowUp")
    assert widget.get_by_role("textbox").first.input_value() == "0.3"
    assert get(widget, "weights")[0] == 0.3


def test_percentages_carry_no_binary_dust(show):
    widget = show(tag("text"))
    put(widget, "value", [0.07, 0.57, 0.36])
    assert widget.locator(".value").all_text_contents() == ["7%", "57%", "36%"]
    assert [field.input_value() for field in widget.get_by_role("textbox").all()] == ["7", "57", "36"]


@pytest.mark.parametrize(
    ("typed", "accepted"),
    [([30.4, 33.8, 35.8], True), ([33.3333, 33.3333, 33.3333], True), ([33.33, 33.33, 33.33], False)],
)
def test_the_widget_and_the_study_agree_on_what_totals_100(show, write_study, typed, accepted):
    [question] = load_study(
        write_study(
            'title = "T"\n[[question]]\nid = "q"\ntype = "distribution"\ntext = "?"\n'
            'edges = [0, 10, 20, 30]\ninput = "text"\ntotal = 100\n'
        )
    ).questions
    widget = show(tag("text", 'total="100"'))
    answer(widget, typed)
    assert get(widget, "complete") is accepted
    if accepted:
        shares = question.read_answer(get(widget, "weights"))
        assert [float(Fraction(n, sum(shares))) for n in shares] == pytest.approx(
            get(widget, "value"), abs=1e-6
        )
    else:
        with pytest.raises(ValueError, match="add up to 100"):
            question.read_answer(get(widget, "weights"))
