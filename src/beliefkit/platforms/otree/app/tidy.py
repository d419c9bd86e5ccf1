"""The custom exports, in long form. `beliefkit import` reads the answers as they are."""

import json
from collections.abc import Iterator
from typing import Any

from beliefkit.core.shares import SHARES

from . import progress, study
from .answers import read_answer
from .progress import Player, as_cell
from .study import Json

WHO = ("session", "participant", "label", "is_demo", "is_bot")
ABOUT = ("arm", "language", "status", "started_at", "finished_at")
PAGE = ("position", "question", "type", "input", "state", "seconds", "attempts")
ANSWER = ("bin", "bin_label", "answer", "probability")
PAYMENT = ("paid_question", "bonus", "total", "secret", "nonce", "beliefkit")


def _who(player: Player) -> list[Any]:
    participant, session = player.participant, player.session
    return [session.code, participant.code, as_cell(participant.label), session.is_demo, participant._is_bot]


def answer_rows(players: list[Player]) -> Iterator[list[Any]]:
    yield [*WHO, *ABOUT, *PAGE, *ANSWER, *PAYMENT]
    for player in players:
        about = [*_who(player), *(getattr(player, name) for name in ABOUT)]
        payment, log = [getattr(player, name) for name in PAYMENT], json.loads(player.page_log)
        for position, id in enumerate(player.page_order.split() if player.started_at else [], 1):
            page, record = study.page(id, player.arm), log.get(id, {})
            state = {True: "passed", False: "failed", None: record.get("state")}[record.get("passed")]
            attempts = len(record["attempts"]) if "attempts" in record else None
            shown = [position, id, page["type"], page.get("input"), state, record.get("seconds"), attempts]
            for answer in _answer(player, page, record):
                yield [*about, *shown, *answer, *payment]


def _answer(player: Player, page: Json, record: Json) -> Iterator[list[Any]]:
    entered = progress.entered_on(player, page) if "field" in page else None
    if "bins" not in page:
        yield [
            None,
            None,
            entered,
            entered / page["scale"] if "scale" in page and entered is not None else None,
        ]
        return
    shares = entered and read_answer(page, entered)
    total = shares and (SHARES if page["type"] == "mimic" else sum(shares))
    labels = study.page_text(page["id"], player.arm, study.design()["languages"][0])["bin_labels"]
    for place, weight in enumerate(entered or record.get("draft") or [None] * page["bins"]):
        yield [place + 1, as_cell(labels[place]), weight, shares and shares[place] / total]


def edit_rows(players: list[Player]) -> Iterator[list[Any]]:
    yield [*WHO, "question", "edit", "ms", "action", "device", "late", "entered"]
    for player in players:
        for page in (study.page(id, player.arm) for id in player.page_order.split()):
            path = player.field_maybe_none(page["edits_field"]) if "edits_field" in page else None
            for number, edit in enumerate(json.loads(path or "[]"), 1):
                made = [edit["ms"], edit["action"], edit["device"], edit.get("late", False)]
                yield [*_who(player), page["id"], number, *made, json.dumps(edit["entered"])]
