# mypy: disable-error-code="import-not-found, misc"
"""Bots, for `otree test`. They answer at random. Every third one skips, fails checks and runs out of time."""

import json
from collections.abc import Iterator
from decimal import Decimal
from random import Random
from typing import Any

from otree.api import Bot, Submission, SubmissionMustFail, expect

from . import progress, results, study
from .pages import Language, Question, Results
from .study import Json


class PlayerBot(Bot):
    def play_round(self) -> Iterator[Submission]:
        random = Random(self.participant.id_in_session)
        is_careless = self.participant.id_in_session % 3 == 0
        if not self.player.language:
            yield Submission(Language, {"language": random.choice(study.design()["languages"])})
        while self.player.status == "unfinished":
            page = progress.current_page(self.player)
            if "key" in page:
                yield from self.take_check(page, is_careless)
            elif "field" in page:
                yield from self.answer(page, random, is_careless)
            else:
                yield send(page, None)

        settlement = progress.settlement(self.player)
        if settlement and self.session.config.get("beliefs_set_payoff", True):
            paid = self.player.payoff.to_real_world_currency(self.session)
            expect(Decimal(paid), settlement["fee"] + (settlement["bonus"] or 0))
        if self.player.status == "finished" and not results.is_last_app(self.player):
            yield Submission(Results)

    def take_check(self, page: Json, is_careless: bool) -> Iterator[Submission]:
        # To be screened out would stop the bots of any app that follows.
        fails = is_careless and (page["on_failure"] != "end" or results.is_last_app(self.player))
        wrong = [int(right == 0) for right in page["key"]]
        yield send(page, wrong if fails else page["key"])

    def answer(self, page: Json, random: Random, is_careless: bool) -> Iterator[Submission]:
        yield send(page, {"not": "an answer"}, must_fail=True)
        if page["required"]:
            yield send(page, None, must_fail=True)
        may_skip = page["type"] != "consent" and (page["time_limit"] or not page["required"])
        skips = bool(is_careless and may_skip)
        yield send(page, None if skips else random_answer(page, random))
        expect(progress.entered_on(self.player, page) is None, skips)


def send(page: Json, entered: Any, must_fail: bool = False) -> Submission:
    """What the browser would send, by Next or, on a page with a time limit, when the time is up."""
    edit = {"id": "bot", "action": "set", "device": "bot", "ms": 0, "entered": entered, "state": None}
    message = {"entered": entered, "nonce": "0" * 32, "edits": [] if must_fail or entered is None else [edit]}
    form = {"submission": json.dumps(message)}
    if must_fail:
        return SubmissionMustFail(Question, form, check_html=False)
    waits = bool(page["time_limit"]) and "key" not in page
    return Submission(Question, form, timeout_happened=waits, check_html=not page["time_limit"])


def random_answer(page: Json, random: Random) -> Any:
    if "scale" in page:
        return random.randint(0, page["scale"])
    if "bins" in page:
        count = page["balls"] or 100
        balls = random.choices(range(page["bins"]), page.get("target"), k=count)
        return [balls.count(place) / (1 if page["balls"] else count) for place in range(page["bins"])]
    if page["type"] == "choice":
        place = random.randrange(len(page["options"]))
        return [place] if page["multiple"] else place
    if page["type"] == "number":
        lowest = page["min"] if page["min"] is not None else min(1, (page["max"] or 0) - 9)
        highest = page["max"] if page["max"] is not None else max(lowest, 0) + 100
        return min(max(round(random.uniform(lowest, highest)), lowest), highest)
    if page["type"] == "text":
        return "A bot wrote this."[: page["max_length"]]
    return random.randrange(page["points"]) if page["type"] == "likert" else 0
