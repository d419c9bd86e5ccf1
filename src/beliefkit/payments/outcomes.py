"""Which outcome applies to a respondent, and which questions are closed."""

from collections.abc import Mapping

from beliefkit.core.outcomes import Outcome
from beliefkit.payments.rates import rate_outside_group
from beliefkit.store.records import Resolution, Respondent
from beliefkit.study.questions import Question, Rate, Scored

Resolutions = Mapping[str, Resolution]
"""The outcomes that are common to all, by question: `store.reading.common_outcomes`."""


def recorded_outcome(question: Scored, respondent: Respondent, common: Resolutions) -> Outcome | None:
    """The later of their own and everyone's, else the study file's. An urn's outcome is drawn, not recorded."""
    own, shared = respondent.outcomes.get(question.id), common.get(question.id)
    replaced = own and shared and shared.groups is None and shared.id > own.id
    if own and not replaced:
        return own.outcome
    if shared and shared.groups is not None:
        assert isinstance(question, Rate)
        return rate_outside_group(question, respondent, shared.groups)
    return shared.outcome if shared else question.known_outcome


def closed_since(question: Question, respondent: Respondent | None, common: Resolutions) -> float | None:
    """When the question was first known to be resolved for this respondent, or None while it takes reports."""
    resolutions = (common.get(question.id), respondent.outcomes.get(question.id) if respondent else None)
    return min((resolution.at for resolution in resolutions if resolution), default=None)
