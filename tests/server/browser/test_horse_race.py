"""The horse-race template in Chromium, with six people at once: one in each arm."""

import re
from decimal import Decimal

import pytest

from beliefkit.study.templates import init_study
from tests.server.browser.respond import go_on, reach, wait_until_saved, widget
from tests.studies import read_rows
from tests.widgets.drive import answer

ARMS = ["balls", "click-and-drag", "handles", "sketch", "sliders", "text"]
COPY = [0, 10, 20, 40, 20, 10, 0]
TARGETS = {
    "screen01": [0.035, 0.125, 0.215, 0.25, 0.215, 0.125, 0.035],
    "screen02": [0.034, 0.075, 0.115, 0.201, 0.286, 0.238, 0.051],
}


def shortened(template):
    """Six arms. The screens left untouched last 0.2 s; those that are drawn on end when the test moves the clocks."""
    text = re.sub(r"(?m)^(time_limit|min_time) = (45|15)$", r"\1 = 0.2", template)
    text = text.replace("= 0.2\nmin_time = 0.2", "= 900\nmin_time = 900", len(TARGETS))
    text = text.replace("time_limit = 90\n", "time_limit = 900\n").replace("balls = 100", "balls = 10")
    return text.replace('# { id = "balls"', '{ id = "balls"')


def test_each_arm_completes_the_protocol_and_is_paid_its_accuracy(serve, researcher, new_page, tmp_path):
    server = serve(shortened(init_study(tmp_path / "race", "horse-race").read_text(encoding="utf-8")))
    pages = [new_page() for _ in ARMS]
    for page in pages:
        page.clock.install()
        page.goto(server.url)
        page.get_by_label("I agree").check()
        for _ in ("consent", "task", "earnings"):
            go_on(page)
        # One ball of the ten is enough to go on with.
        if (one_more := widget(page).locator(".cell .more")).count():
            one_more.first.click()
        else:
            answer(widget(page), [0, 0, 50, 50, 0, 0, 0, 0, 0, 0])
        go_on(page)
        for item, right in enumerate(["50 cents", "20 cents", "They rise", "saved as it stands"]):
            page.locator(".item").nth(item).get_by_label(right).check()
        go_on(page)
        go_on(page)

    accuracies = [[] for _ in pages]
    for screen, target in TARGETS.items():
        for page, own in zip(pages, accuracies, strict=True):
            reach(page, screen)
            assert page.get_by_role("button", name="Next", exact=True).count() == 0
            assert page.locator(".worth").inner_text() == "$0.00"
            drawn = answer(widget(page), COPY)
            own.append(1 - sum(abs(given - wanted) for given, wanted in zip(drawn, target, strict=True)))
            assert float(page.locator(".accuracy").inner_text()[:-1]) == pytest.approx(
                100 * own[-1], abs=0.06
            )
            wait_until_saved(page)
        server.clock.advance(900)
        for page in pages:
            page.clock.fast_forward(900_000)

    for page in pages:
        reach(page, "second_half")
        go_on(page)
    for page in pages:
        reach(page, "heat_soon")
        for _ in ("heat_soon", "heat_later"):
            go_on(page)
        for _ in ("easy", "frustrating", "understood", "devices"):
            page.locator(".option").nth(1).click()
            go_on(page)
        page.get_by_role("textbox").fill("30")
        for _ in ("age", "gender", "comment"):
            go_on(page)

    researcher("pay", "--out", tmp_path / "pay.csv")
    paid, arms = read_rows(tmp_path / "pay.csv"), [each.arm for each in server.respondents()]
    assert sorted(arms) == ARMS
    for page, row, own in zip(pages, paid, accuracies, strict=True):
        cents = 20 * sum(own)
        assert cents > 4 and abs(100 * float(row["bonus"]) - cents) <= 0.501
        assert page.locator(".total dd").inner_text() == f"${Decimal(row['bonus']) + Decimal('0.50')}"
    # Typed or counted, the copy is exact: 70.0% and 38.2% of 20 cents make 21.64.
    assert {paid[arms.index(arm)]["bonus"] for arm in ("text", "balls")} == {"0.22"}
