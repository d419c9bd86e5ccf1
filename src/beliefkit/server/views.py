"""The page that a respondent is on. Outcomes, answer keys and secrets are never part of it."""

import json
from typing import Any

from beliefkit.core.draws import commitment
from beliefkit.payments.settlement import is_switched_to_unpaid
from beliefkit.server.admission import device_kind, require_device
from beliefkit.server.ending import ending_page, has_digital_draws
from beliefkit.server.messages import View
from beliefkit.server.progress import Progress, pages_of, progress_of
from beliefkit.server.rendering import render
from beliefkit.server.site import Site
from beliefkit.store.records import Edit, Respondent
from beliefkit.study import Study
from beliefkit.study.explanations import chance_table, explain, question_notes
from beliefkit.study.page_words import heading_and_text, number_hint
from beliefkit.study.questions import Check, Incentives, Instructions, Mimic, Number, Question, Scored, Widget
from beliefkit.study.wording import Words


def current_view(site: Site, token: str, language: str = "", user_agent: str = "") -> View:
    """Show a respondent their page, which starts its clock."""
    with progress_of(site, token, language) as progress:
        if progress.respondent.ending is None:
            require_device(site.study, progress.respondent.kind, device_kind(user_agent))
        page = progress.show()
        draft = progress.draft(page) if page and page.takes_answer else None
    respondent, words = progress.respondent, site.study.words(progress.language)
    script = {"token": token, "scope": site.keys.sign("device", respondent.label)}
    preview = respondent.arm if respondent.kind == "preview" else None
    if page is None:
        return View(page=None, html=ending_page(site, progress, words, script, preview))
    return View(page=page.id, html=_own_page(site, progress, page, draft, words, script, preview))


def question_page(
    site: Site, page: Question, respondent: Respondent, words: Words, script: dict[str, Any], **values: Any
) -> str:
    """One page of the study. `respondent` is a stand-in for a visitor who is not enrolled yet."""
    study, arm = site.study, respondent.arm
    is_paid = page.is_paid and not is_switched_to_unpaid(study, respondent)
    told = page.model_copy(update={"rule": "unpaid"}) if page.is_paid and not is_paid else page
    pages, widget = pages_of(study, respondent), _widget(page, words)
    heading, text = heading_and_text(page, words)
    script = script | {
        "page": page.id,
        "version": site.version,
        "required": page.required,
        "limitMs": page.time_limit and page.time_limit * 1000,
        "minimumMs": page.min_time and page.min_time * 1000,
        # A draft of an ordinary answer stays on the device, unless a clock could end the page.
        "sendsEdits": page.takes_answer and bool(widget or page.time_limit),
    }
    values = {
        "page": page,
        "heading": heading,
        "text": text,
        "widget": widget,
        "step": (respondent.pages.index(page.id) + 1, len(pages)),
        "notes": question_notes(study, arm, told, words),
        "table": None,
        "closed": False,
    } | values
    if is_paid and isinstance(page, Scored) and study.disclosure(arm) == "chances":
        values["table"] = chance_table(page, words)
    if isinstance(page, Incentives | Check):
        values["explanation"] = explain(study, arm, words, pages=respondent.pages)
    if isinstance(page, Number):
        values["hint"] = number_hint(page, words)
    if isinstance(page, Mimic) and widget:
        script["mimic"] = _mimic_terms(study, page, is_paid)
        values |= {"wide": True, "target": _target(widget, words), "is_paid": is_paid}
    if isinstance(page, Check):
        values |= _check(study, page, respondent, words, pages)
        script["attempt"] = values["attempt"]
    return render(
        site, "pages/closed.html" if values["closed"] else f"pages/{page.type}.html", words, script, **values
    )


def _own_page(
    site: Site,
    progress: Progress,
    page: Question,
    draft: Edit | None,
    words: Words,
    script: dict[str, Any],
    preview: str | None,
) -> str:
    study, respondent = site.study, progress.respondent
    hashed = commitment(respondent.secret) if has_digital_draws(study, respondent) else None
    script = script | {
        "elapsedMs": round(progress.seconds_on(page) * 1000),
        "draft": draft and {"entered": draft.entered, "state": draft.state, "ms": draft.ms},
        "commitment": None if respondent.nonce else hashed,
    }
    closed = progress.is_closed(page)
    if closed:
        page = page.model_copy(update={"required": False, "time_limit": None, "min_time": None})
    return question_page(
        site, page, respondent, words, script, preview=preview, commitment=hashed, closed=closed
    )


def _widget(page: Question, words: Words) -> Widget | None:
    if (widget := page.widget(words)) is None:
        return None
    # The wording comes with the page, which saves a request and lets the language change without a reload.
    own = json.loads(widget.attributes.get("wording", "{}"))
    wording = (
        {}
        if words.language == "en"
        else {"wording": json.dumps(words.area("widgets") | own, ensure_ascii=False)}
    )
    return Widget(widget.tag, widget.attributes | wording | ({"required": ""} if page.required else {}))


def _target(widget: Widget, words: Words) -> Widget:
    """The same chart for every input, so that arms differ in the input alone."""
    names = ("edges", "y-max", "raw-heights", "lang", "wording")
    shared = {name: value for name, value in widget.attributes.items() if name in names}
    return Widget(widget.tag, shared | {"input": "sketch", "readonly": "", "label": words("pages.target")})


def _mimic_terms(study: Study, page: Mimic, is_paid: bool) -> dict[str, object]:
    return {
        "target": page.target_shares,
        "raw": page.heights == "raw",
        "balls": page.beans if page.input == "balls" else None,
        "prize": float(page.stake) if is_paid else None,
        "currency": study.payment and study.payment.currency,
    }


def _check(
    study: Study, check: Check, respondent: Respondent, words: Words, pages: list[Question]
) -> dict[str, Any]:
    attempts, failed = respondent.attempts.get(check.id, []), check.id in respondent.checks
    items, before = check.items(study, respondent.arm, words), pages[: respondent.pages.index(check.id)]
    last = attempts[-1] if attempts and len(attempts[-1]) == len(items) else [None] * len(items)
    return {
        "items": list(zip(items, last, strict=True)),
        "attempt": len(attempts) + 1,
        "failed": failed,
        "instructions": [page for page in before if isinstance(page, Instructions)],
        "explained": any(isinstance(page, Incentives) for page in before),
    }
