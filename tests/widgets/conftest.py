"""A page with the built bundle, on which a test puts its own widgets."""

from pathlib import Path

import pytest

import beliefkit

STATIC = Path(beliefkit.__file__).parent / "static"
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 900, "height": 800}}
PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Test</title>
<meta name="viewport" content="width=device-width, initial-scale=1"><body style="margin:16px"><main></main>"""

DISTRIBUTION_INPUTS = ["click-and-drag", "sliders", "text", "handles", "balls", "sketch"]
PROBABILITY_INPUTS = ["buttons", "wheel", "beans", "slider", "number"]
INPUTS = DISTRIBUTION_INPUTS + PROBABILITY_INPUTS
DEVICES = ["mouse", "touch", "keyboard"]


def tag(name, attributes="", edges="0,10,20,30"):
    """The markup of one input."""
    if name in PROBABILITY_INPUTS:
        return f'<belief-probability input="{name}" {attributes}></belief-probability>'
    return f'<belief-distribution input="{name}" edges="{edges}" {attributes}></belief-distribution>'


def get(widget, expression):
    return widget.evaluate(f"widget => widget.{expression}")


def put(widget, name, value):
    widget.evaluate(f"(widget, value) => {{ widget.{name} = value }}", value)


@pytest.fixture(scope="package")
def pages(browser):
    """One phone and one desktop page for all the tests, since opening a page costs more than most of them."""
    errors, opened = [], {}
    for name, options in [("phone", PHONE), ("desktop", DESKTOP)]:
        page = opened[name] = browser.new_context(**options).new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.set_default_timeout(15_000)
        page.set_content(PAGE)
        for script in sorted(STATIC.glob("beliefkit*.js")):
            page.add_script_tag(path=script)
    yield opened, errors
    for page in opened.values():
        page.context.close()


@pytest.fixture
def show(pages):
    """Put markup on the phone (for touch) or the desktop, and give its first widget."""
    opened, errors = pages

    def show_markup(markup, device="mouse"):
        page = opened["phone" if device == "touch" else "desktop"]
        page.evaluate("html => { document.querySelector('main').innerHTML = html; scrollTo(0, 0) }", markup)
        return page.locator("belief-distribution, belief-probability").first

    errors.clear()
    yield show_markup
    assert not errors
