"""The screens that show the result and record the money handed over."""

from beliefkit.platforms.by_hand import outcome_names
from beliefkit.platforms.xlsform.beliefs import NO_REPORT, final
from beliefkit.platforms.xlsform.expressions import all_of, by_arm, filled, first_of, is_, not_, ref, word
from beliefkit.platforms.xlsform.form import Form, Say, bold, say, shown
from beliefkit.platforms.xlsform.formulas import result_field
from beliefkit.platforms.xlsform.lottery import VOID, Game, paid_by_id
from beliefkit.study.questions import Belief, Distribution, Rate
from beliefkit.study.wording import Words

MOST_BINS_LISTED = 30


def show_result(game: Game, *, confirm: bool) -> str:
    """Add the result screens, and give the condition under which they are shown.

    The first total that was shown is kept, so that a later change to a draw or an outcome leaves a trace.
    """
    form, payment, ready = game.form, game.payment, filled("bk_total")
    if confirm:
        form.confirm("bk_reveal", say("reveal"), say("reveal_hint"), ready)
        ready = all_of(ready, is_("bk_reveal", "1"))
    form.calculate("bk_first_total", f"once({first_of((ready, ref('bk_total')))})")
    for id, arms in paid_by_id(form.study).items():
        cases = {arm: game.stake(question).cases for arm, question in arms.items()}
        form.calculate(f"{id}_cases", by_arm(cases, form.study.arm_ids))
        with form.group(f"{id}_result", all_of(ready, filled(f"{id}_status"))):
            _question_result(game, next(iter(arms.values())), list(arms.values()))

    def money(words: Words) -> list[str]:
        lines = [
            words("field.fee", amount=words.money(payment.fee)),
            words("field.bonus", amount=amount("bk_bonus", payment.currency)),
        ]
        return [
            *lines[not payment.fee :],
            bold(words("field.total", amount=amount("bk_total", payment.currency))),
        ]

    form.note("bk_total_text", money, hint=say("read_aloud"), relevant=ready)
    return ready


def amount(name: str, currency: str) -> str:
    """Stands for an amount that the form works out."""
    return f"{currency} {shown(name)}"


def hand_over(form: Form, due: Say, relevant: str) -> None:
    """Ask what was really handed over, which `import` enters in the ledger."""
    form.ask(
        "decimal",
        "bk_paid",
        lambda words: [bold(words("field.hand_over", amount=due(words))), words("field.paid")],
        hint=say("paid_hint"),
        relevant=relevant,
        constraint=". >= 0",
        message=say("lowest", limit=0),
    )


def show_report(form: Form, question: Belief, name: str, beans: str, relevant: str = "") -> None:
    """A note with the final report. `beans` stands for what a distribution adds up to."""
    id, answered = question.id, all_of(filled(final(question.id)), not_(is_(final(question.id), NO_REPORT)))
    listed = isinstance(question, Distribution) and len(question.bins) <= MOST_BINS_LISTED
    cells = [f"{name}_{number}" for number in range(1, len(question.columns()) + 1)] if listed else []
    for place, cell in enumerate(cells):
        form.calculate(cell, first_of((answered, word(final(id), place))))

    def label(words: Words) -> list[str]:
        if not isinstance(question, Distribution):
            return [words("field.your_answer", answer=shown(final(id)), scale=question.steps)]
        lines = [
            f"{bin}: {shown(cell)}" for bin, cell in zip(question.bin_labels(words), cells, strict=False)
        ]
        return [words("field.your_beans", beans=beans), "\n".join(lines) or shown(final(id))]

    form.note(f"{name}_text", label, relevant=all_of(relevant, answered))


def _question_result(game: Game, question: Belief, versions: list[Belief]) -> None:
    form, id = game.form, question.id
    status = f"{id}_status"
    played = all_of(not_(is_(status, VOID)), not_(is_(status, "not answered")))
    key = "field.paid_question" if game.payment.pay != "all" else "field.question_result"
    form.note(f"{id}_result_text", lambda words: [bold(words(key)), _text(form, versions, words)])
    if not game.outcomes.get(id, "").count("$"):  # A second visit has read the reports back already.
        form.calculate(f"{id}_beans", by_arm(_steps(form, id), form.study.arm_ids))
        show_report(form, question, f"{id}_report", shown(f"{id}_beans"))
    if not (isinstance(question, Rate) and question.is_cash and question.against == "rate"):
        codes = range(1, len(question.bins) + 1) if isinstance(question, Distribution) else (1, 0)
        for place, code in enumerate(codes):
            relevant = all_of(played, is_(result_field(id), code))
            form.note(f"{id}_result_{code}_text", _happened(question, place), relevant=relevant)
    chance = {"chance": shown(f"{id}_chance"), "cases": shown(f"{id}_cases")}
    drawn = "result_draw" if not game.payment.is_physical else "result_chance"
    told: dict[str, list[Say]] = {"not answered": [say("result_skipped")]}
    told[VOID] = [say(f"result_void_{game.payment.if_void}")]
    if any(each.is_cash for each in versions):
        told["cash"] = [say("result_cash", **chance)]
    if not all(each.is_cash for each in versions):
        told |= {end: [say(drawn, draw=shown(f"{id}_draw"), **chance), say(end)] for end in ("won", "lost")}
    for end, parts in told.items():
        form.note(f"{id}_{end.split()[-1]}_text", _verdict(parts), relevant=is_(status, end))


def _steps(form: Form, id: str) -> dict[str, int]:
    return {arm: question.steps for arm, question in paid_by_id(form.study)[id].items()}


def _text(form: Form, versions: list[Belief], words: Words) -> str:
    """The question, in the words that the study file gives it where arms have their own."""
    texts = {words.text(question.text) for question in versions}
    return texts.pop() if len(texts) == 1 else words.text(form.study.question(versions[0].id).text)


def _happened(question: Belief, place: int) -> Say:
    key = "field.result_member" if isinstance(question, Rate) else "field.result_outcome"
    return lambda words: words(key, outcome=outcome_names(question, words)[place])


def _verdict(parts: list[Say]) -> Say:
    return lambda words: [*(str(part(words)) for part in parts[:-1]), bold(str(parts[-1](words)))]
