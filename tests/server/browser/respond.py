"""Take part in a browser, by real clicks."""

import json

from tests.widgets.drive import answer

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}


def page_id(page):
    """The id of the page on screen, or None on the last."""
    return json.loads(page.locator("body").get_attribute("data-page")).get("page")


def reach(page, id):
    """Wait until this page of the study is on screen and running; with None, the last page."""
    shown = f"""body[data-page*='"page":"{id}"'] form""" if id else ".ending"
    page.locator(shown).wait_for()
    page.wait_for_load_state()


def press_next(page):
    page.locator("form button.primary").click()


def go_on(page):
    """Press Next, and wait for the page that follows."""
    form = page.locator("form").element_handle()
    press_next(page)
    form.wait_for_element_state("hidden")


def widget(page):
    return page.locator(".input")


def value(page):
    return widget(page).evaluate("widget => widget.value")


def wait_until_saved(page):
    page.locator(".saving", has_text="Saved").wait_for()


def fill_in(page, device="mouse"):
    """Give some answer to whatever page is on screen."""
    if widget(page).count():
        is_report = page.locator("belief-probability").count()
        answer(widget(page), 7 if is_report else [0, 60, 40, 0], device)
    for options in page.locator(".options:not(:disabled *)").all():
        options.locator("input").first.check()
    for box in page.locator(".answer > .field input, textarea").all():
        box.fill("12,5")
