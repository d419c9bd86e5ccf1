"""Faults in payment that users of other tools have met, tried from the respondent's screen to the payment list."""

from decimal import Decimal

import pytest

from tests.cases.generate import question
from tests.server.harness import page_text, serving
from tests.studies import PAYMENT, RAIN


def test_a_corrected_outcome_changes_the_chance_and_keeps_the_draw_and_what_was_paid(desk, database_url):
    study = desk(PAYMENT, RAIN, db=database_url)
    with serving(study.study, database_url) as server:
        person = server.start()
        person.finish(rain=2)

        def seen():
            [lottery] = server.http.get(f"{person.link}/receipt.json").json()["payment"]["lotteries"]
            return lottery["chance"], lottery["numbers"], page_text(server.http.get(person.link).text)

        study.run("resolve", "rain=no")
        before, [paid] = seen(), study.payments("--record", name="batch.csv").values()
        study.run("resolve", "rain=yes")
        after, [now] = seen(), study.payments().values()
    assert (before[0], after[0], paid["win_chance"], now["win_chance"]) == ("24/25", "9/25", "0.96", "0.36")
    assert "96%" in before[2]
    assert "36%" in after[2]
    assert after[1] == before[1]
    assert now["won"] == str(int(after[1][0] <= 36 * 10**10))
    assert now["paid"] == paid["total"]
    assert Decimal(now["owed"]) == Decimal(now["total"]) - Decimal(paid["total"])


@pytest.mark.parametrize(("prizes", "bonus"), [([0.9752], "0.98"), ([1.005], "1.01"), ([0.1, 0.2], "0.30")])
def test_a_bonus_is_the_same_on_screen_in_the_database_and_in_the_file(desk, database_url, prizes, bonus):
    pages = [
        question(f"q{n}", "binary", f"prize = {prize}", 'outcome = "yes"') for n, prize in enumerate(prizes)
    ]
    study = desk('[payment]\ncurrency = "USD"\npay = "all"', *pages, db=database_url)
    with serving(study.study, database_url) as server:
        person = server.start()
        person.finish(q0=10, q1=10)
        [row] = study.payments("--record", "--prolific", study.folder / "bonuses.csv").values()
        [stored] = server.respondents()
        receipt = server.http.get(f"{person.link}/receipt.json").json()
    assert f"Total ${bonus}" in person.text
    assert row["bonus"] == str(stored.paid_bonus) == receipt["payment"]["bonus"] == bonus
    assert (study.folder / "bonuses.csv").read_text(encoding="utf-8") == f"{stored.label},{bonus}\n"
