"""The last page, which is also what a respondent's lasting link shows ever after."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any
from urllib.parse import quote

from babel.dates import format_date
from babel.numbers import format_percent

from beliefkit.payments.lottery import NOT_ANSWERED, Lottery
from beliefkit.payments.outcomes import recorded_outcome
from beliefkit.payments.settlement import is_switched_to_unpaid, settle
from beliefkit.server.progress import Progress
from beliefkit.server.rendering import locale_of, paragraphs, render
from beliefkit.server.site import Site
from beliefkit.store.records import Respondent
from beliefkit.study import Study
from beliefkit.study.questions import Belief, Binary, Distribution, Probability, Question, Scored
from beliefkit.study.recruitment import Recruitment
from beliefkit.study.wording import Words

PROLIFIC = "https://app.prolific.com/submissions/complete?cc={code}"


@dataclass(frozen=True)
class _Played:
    """One lottery, or one cash question, as the respondent reads it."""

    lottery: Lottery
    name: str
    facts: list[tuple[str, str]]


def ending_page(
    site: Site, progress: Progress, words: Words, script: dict[str, Any], preview: str | None
) -> str:
    """Thanks, the way back to the panel, and the payment or what it waits for."""
    study, respondent = site.study, progress.respondent
    rules = study.recruitment
    code = rules.completion_code if respondent.ending == "finished" else rules.screen_out_code
    values: dict[str, Any] = {
        "respondent": respondent,
        "ending": respondent.status.replace(" ", "_"),
        "code": code,
        "return_url": _return_url(rules, respondent, code),
        "settlement": None,
    }
    if study.payment and respondent.ending == "finished":
        settlement = settle(study, respondent, progress.common)
        values |= {
            "settlement": settlement,
            "unpaid": is_switched_to_unpaid(study, respondent),
            "waiting": _waiting(progress, words),
            "played": [_played(study, respondent, each, words) for each in settlement.lotteries],
            "averaged": [_played(study, respondent, each, words) for each in settlement.averaged],
        }
    return render(site, "ending.html", words, script, preview=preview, **values)


def _return_url(rules: Recruitment, respondent: Respondent, code: str | None) -> str | None:
    is_prolific = rules.link == "panel" and rules.id_parameter == "PROLIFIC_PID"
    url = rules.return_url or (PROLIFIC if is_prolific else None)
    if url is None or respondent.kind == "preview":
        return None
    # An address without {code} says only "complete", which is not so of someone who was screened out.
    if (code is None) if "{code}" in url else (respondent.ending != "finished"):
        return None
    return url.replace("{code}", quote(code or "", safe="")).replace("{id}", quote(respondent.label, safe=""))


def _name(question: Question, words: Words) -> str:
    return words.text(question.title) or paragraphs(words.text(question.text))[-1]


def _waiting(progress: Progress, words: Words) -> list[tuple[str, str]]:
    """Every paid question without an outcome, with its date. Naming only the one drawn would give the draw away."""
    respondent, locale = progress.respondent, locale_of(words.language)
    return [
        (
            _name(question, words),
            format_date(question.resolves_on, "long", locale) if question.resolves_on else "",
        )
        for question in progress.study.paid_questions(respondent.arm, respondent.pages)
        if isinstance(question, Belief)
        and not question.urn_balls
        and recorded_outcome(question, respondent, progress.common) is None
    ]


def _played(study: Study, respondent: Respondent, lottery: Lottery, words: Words) -> _Played:
    def percent(share: Fraction) -> str:
        return format_percent(float(share), "#,##0.##%", locale_of(words.language))

    share = ("accuracy" if lottery.cash else "win_chance", percent(lottery.chance))
    if lottery.question == "average":
        return _Played(lottery, words("pages.averaged"), [share])
    question = study.question(lottery.question, respondent.arm)
    assert isinstance(question, Scored)
    value, outcome, facts = respondent.value(question.id), lottery.outcome, []
    if lottery.note == NOT_ANSWERED:
        facts.append(("your_answer", words("pages.not_answered")))
    elif isinstance(question, Probability):
        facts.append(("your_answer", words("widgets.out_of", count=value, scale=question.scale)))
    elif isinstance(question, Distribution) and outcome and outcome.value is not None:
        facts.append(
            (
                "your_answer",
                words("pages.on_result", share=percent(Fraction(value[outcome.value], sum(value)))),
            )
        )
    if isinstance(question, Belief) and outcome:
        facts.append(("result", _happened(question, outcome.value, outcome.text, words)))
    if not (lottery.cash and isinstance(question, Belief)):
        facts.append(share)
    if respondent.by_hand and lottery.numbers:
        facts.append(("drawn", ", ".join(map(str, lottery.numbers))))
    return _Played(lottery, _name(question, words), facts)


def _happened(question: Belief, value: int | None, text: str, words: Words) -> str:
    if value is None:
        return words("pages.cancelled")
    if isinstance(question, Binary):
        own = words.text(question.yes_label if value else question.no_label)
        return own or words("widgets.yes" if value else "widgets.no")
    if isinstance(question, Distribution):
        is_exact = question.bins.edges and not question.urn_balls
        return (
            f"{text} {words.text(question.unit)}".strip() if is_exact else question.bin_labels(words)[value]
        )
    return text
