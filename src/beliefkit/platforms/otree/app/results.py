"""The last page: thanks, the payment or what it waits for, and the way back to the panel."""

import json
from decimal import Decimal
from fractions import Fraction
from urllib.parse import quote

from beliefkit.core.draws import commitment

from . import progress, study
from .payment import earned, rounded, written
from .progress import Player
from .study import Json, fill
from .views import escaped, frame


def is_last_app(player: Player) -> bool:
    return bool(player.session.config["app_sequence"][-1] == __package__)


def ending(player: Player) -> Json:
    shared, status = frame(player), player.status.replace(" ", "_")
    goes_on = player.status == "finished" and not is_last_app(player)
    way_out = study.design()["endings"]["finished" if player.status == "finished" else "ended_early"]
    label = _label(player)
    settlement = progress.settlement(player)
    values = {
        "heading": shared["words"][f"{status}_title"],
        "message": shared["words"][status],
        "goes_on": goes_on,
        "code": "" if goes_on else way_out["code"],
        "return_url": "" if goes_on else way_out["url"].replace("{id}", quote(label, safe="")),
        "return_text": shared["words"]["return" if player.status == "finished" else "return_early"],
        "label": label,
        "payment": settlement and _Statement(player).payment(settlement),
    }
    return dict(escaped(shared | values))


def _label(player: Player) -> str:
    return str(player.participant.label or player.participant.code)


class _Statement:
    """A payment in the respondent's words."""

    def __init__(self, player: Player) -> None:
        self.player, self.terms = player, progress.terms_of(player)
        self.texts, self.answers = study.texts(player.language), progress.paid_answers(player)
        self.words = self.texts["words"]

    def payment(self, settlement: Json) -> Json:
        lotteries, is_pending = settlement["lotteries"], settlement["total"] is None
        listed = settlement["averaged"] or [each for each in lotteries if each["cash"]]
        by_hand = is_pending and self.terms["draw"] != "digital"
        note = "pending_draw" if by_hand else "pending_text" if is_pending else "unpaid_after_check"
        return {
            "note": self.words[note] if is_pending or progress.is_unpaid(self.player) else "",
            "waiting": self._waiting() if is_pending and not by_hand else [],
            "receipt": "" if is_pending or self._waiting() else self._receipt(settlement),
            "picked": self.terms["pay"] == "one" and len(self.terms["questions"]) > 1 and bool(lotteries),
            "rows": [self._row(each) for each in listed],
            "column": self.words["win_chance" if settlement["averaged"] else "earned"],
            "lotteries": [self._lottery(each) for each in lotteries if not each["cash"]],
            **{
                key: self.words["pending"] if settlement[key] is None else self._money(settlement[key])
                for key in ("fee", "bonus", "total")
            },
        }

    def _text(self, id: str) -> Json:
        return study.page_text(id, self.player.arm, self.player.language)

    def _waiting(self) -> list[Json]:
        """Every paid question without an outcome. To name only the one drawn would give the draw away."""
        known = study.design()["arms"][self.player.arm]["outcomes"]
        paid = (each for each in self.terms["questions"] if each["type"] != "mimic" and not each["urn"])
        texts = (self._text(each["id"]) for each in paid if each["id"] not in known)
        return [{"name": text["name"], "date": text["resolves_on"]} for text in texts]

    def _receipt(self, settlement: Json) -> str:
        """The address of a file that `beliefkit verify` checks. It reveals this respondent's secret."""
        record = progress.payment_record(self.player)
        # An outcome that the payment does not use stays out: it may be an answer that others have yet to give.
        used = {each["question"] for each in settlement["averaged"] or settlement["lotteries"]}
        record["outcomes"] = {id: outcome for id, outcome in record["outcomes"].items() if id in used}
        receipt = {
            **study.design()["receipt"],
            "respondent": _label(self.player),
            "commitment": commitment(self.player.secret),
            "terms": self.terms,
            "record": record,
            "payment": written(settlement, self.terms["places"]),
        }
        return "data:application/json," + quote(json.dumps(receipt, indent=1))

    def _row(self, stake: Json) -> Json:
        figure = self._money(earned(stake)) if stake["cash"] else self._percent(stake["chance"])
        return {"name": self._text(stake["question"])["name"], "facts": self._facts(stake), "figure": figure}

    def _lottery(self, lottery: Json) -> Json:
        is_average = lottery["question"] == "average"
        facts = [] if is_average else self._facts(lottery)
        draw = {key: lottery[key] for key in ("numbers", "winning", "won")}
        shown = {"lottery": draw, "look": study.design()["show_draw"], "language": self.player.language}
        won = fill(self.words["won"], amount=self._money(lottery["prize"]))
        return {
            "name": self.words["averaged"] if is_average else self._text(lottery["question"])["name"],
            "facts": [*facts, (self.words["win_chance"], self._percent(lottery["chance"]))],
            "draw": json.dumps(shown | {"wording": self.texts["draw"]}) if not lottery["note"] else "",
            "verdict": won if lottery["won"] else self.words["lost"],
        }

    def _facts(self, stake: Json) -> list[tuple[str, str]]:
        page, text = study.page(stake["question"], self.player.arm), self._text(stake["question"])
        value, happened = self.answers[page["id"]], stake["outcome"] and stake["outcome"]["value"]
        if value is None:
            return [(self.words["your_answer"], self.words["not_answered"])]
        if page["type"] == "mimic":
            return [(self.words["accuracy"], self._percent(stake["chance"]))]
        result = (self.words["result"], text["outcome_names"][str(happened)])
        if happened is None:
            return [result]
        if "scale" in page:
            answer = fill(self.texts["widgets"]["out_of"], count=value, scale=page["scale"])
        else:
            answer = fill(self.words["on_result"], share=self._percent(Fraction(value[happened], sum(value))))
        return [(self.words["your_answer"], answer), result]

    def _number(self, number: str, style: Json) -> str:
        marks = str.maketrans({",": style["group"], ".": style["decimal"]})
        return fill(style["pattern"], number=number.translate(marks))

    def _money(self, amount: Decimal | Fraction | str) -> str:
        return self._number(f"{rounded(Fraction(amount), self.terms['places']):,f}", self.texts["money"])

    def _percent(self, share: Fraction) -> str:
        return self._number(f"{rounded(100 * share, 2).normalize():f}", self.texts["percent"])
