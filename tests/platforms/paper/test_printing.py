"""The kit in a real browser, and on its pages."""

import json
import re
from pathlib import Path

import pytest

from beliefkit.study import wording
from tests.platforms.paper.kits import export
from tests.studies import HARVEST, PAYMENT, RAIN

LANGUAGES = ["en", "fr", "es", "pt", "sw", "hi", "ar"]
MARKUP = '<img src=x onerror="alert(1)"> {{ 7 * 7 }} &lt'
OTHERS = f"""
[[question]]
id = "crop"
type = "choice"
multiple = true
text = '{MARKUP}'
options = ['{MARKUP}', "Beans"]
[[question]]
id = "mood"
type = "likert"
text = "Mood?"
[[question]]
id = "remarks"
type = "text"
text = "Remarks?"
required = false
[[question]]
id = "heat"
type = "distribution"
text = "Heat?"
edges = "60:122:2"
"""
MM = 96 / 25.4


@pytest.mark.parametrize("area", ["paper", "rates"])
def test_every_language_has_every_string_with_its_placeholders(area):
    def placeholders(language):
        strings = json.loads((Path(wording.__file__).parent / area / f"{language}.json").read_text("utf-8"))
        return {key: set(wording.PLACEHOLDER.findall(text)) for key, text in strings.items()}

    assert all(placeholders(language) == placeholders("en") for language in LANGUAGES)


def test_in_every_language_the_aids_fit_one_page_of_a4_and_of_letter(desk, new_page):
    folder = desk(f"languages = {LANGUAGES}", PAYMENT, 'draw = "spinner"', RAIN, HARVEST, OTHERS)
    export(folder)
    page = new_page(viewport={"width": round(180 * MM) + 1, "height": 900})
    page.emulate_media(media="print")
    for language in LANGUAGES:
        page.goto((folder.folder / f"kit/kit.{language}.html").as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= 181 * MM
        aids = page.locator(".board, .wheel, .spinner, .cards")
        heights = aids.evaluate_all("aids => aids.map(aid => aid.scrollHeight)")
        assert (len(heights), max(heights) <= 250 * MM) == (8, True)
        assert page.locator("img").count() == 0
        assert MARKUP in page.inner_text("#script")
        assert not re.findall(r"\{\w+\}", page.inner_text("body"))
    page.evaluate("document.querySelectorAll('section[id], .sheet').forEach(section => section.remove())")
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 8
