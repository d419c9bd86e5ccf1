"""What oTree does differently from beliefkit's own server."""

from collections.abc import Iterator

from beliefkit.platforms.contract import ExportOptions, Support
from beliefkit.platforms.otree.fields import answer_fields
from beliefkit.study import Study
from beliefkit.study.questions import Belief

MOST_ANSWERS = 150
"""Each is up to two columns of one row, and a row of PostgreSQL holds about 8,000 bytes."""


def support(study: Study, options: ExportOptions) -> Support:
    """Every question type and input works. What differs is how respondents are admitted and paid."""
    fields, found = answer_fields(study), Support()
    if len(fields) > MOST_ANSWERS:
        found.refusals.append(
            f"it has {len(fields)} questions, and one oTree app holds {MOST_ANSWERS}. Split the study, or "
            "use `beliefkit serve`."
        )
    found.changes += [
        f'question "{id}": oTree has another use for this name, so its field is {name}. `import` knows.'
        for id, name in fields.items()
        if name != id
    ]
    found.changes += [*_payment(study), *_pages(study), *_recruitment(study)]
    return found


def _payment(study: Study) -> Iterator[str]:
    paid = [question for arm in study.arm_ids for question in study.paid_questions(arm)]
    if study.payment is None or not paid:
        return
    if study.payment.is_physical:
        yield (
            f'[payment]: draw = "{study.payment.draw}" is not played in oTree, whose payoff is the fee alone. '
            'Import the draws as a table after oTree\'s data, or use draw = "digital".'
        )
        return
    later = [q.id for q in paid if isinstance(q, Belief) and q.known_outcome is None and not q.urn_balls]
    if later:
        yield (
            f"[payment]: a bonus that rests on {', '.join(dict.fromkeys(later))} is pending in oTree, whose "
            "payoff is then the fee alone. Settle it with `import`, `resolve` and `pay`, and tell respondents "
            "the result: their last page is not updated, and offers no receipt."
        )


def _pages(study: Study) -> Iterator[str]:
    if len(study.languages) > 1:
        yield "languages: respondents choose one on a first page, and cannot change it later."
    if study.arms:
        yield "[[arm]]: arms are balanced within each oTree session, in the order of its participants."
    if any(page.time_limit for arm in study.arm_ids for page in study.pages(arm)):
        yield (
            "time_limit: oTree goes on ending timed pages after a respondent has closed the window, and "
            "waits about 6 seconds for late edits. Give `otree prodserver` PostgreSQL: with SQLite it fails "
            "when several timers end together."
        )


def _recruitment(study: Study) -> Iterator[str]:
    rules = study.recruitment
    instead = {
        "quota": "Create the session with that many participants.",
        "opens": "Create the session when the study opens.",
        "closes": "Close the room when the study closes.",
        "devices": "Restrict the devices on your panel.",
        "shared_device": "Open the room's link with another participant_label for each respondent.",
    }
    for key, advice in instead.items():
        if getattr(rules, key) != type(rules).model_fields[key].default:
            yield f"[recruitment]: oTree does not apply {key}. {advice}"
    if rules.link == "panel":
        yield f"[recruitment]: oTree reads the id from participant_label in the link, not {rules.id_parameter}."
    if rules.link == "personal":
        yield "[recruitment]: personal links are oTree's own. Give the room a participant_label_file."
