"""Whether a question's rule is truthful. This is quick, since every command asks it of every question."""

from functools import cache

from beliefkit.core.audit.best import is_truthful
from beliefkit.core.audit.distributions import audit_distribution_rule
from beliefkit.core.rules import DISTRIBUTION_RULES, EVENT_RULES
from beliefkit.study.questions.belief import Belief
from beliefkit.study.questions.probability import Probability


def pays_truth_best(question: Belief) -> bool:
    """Whether the truth is the only best report of a paid question, on average."""
    if isinstance(question, Probability):
        return _event_rule(question.rule, question.scale)
    return _distribution_rule(question.rule)


@cache
def _event_rule(name: str, scale: int) -> bool:
    return is_truthful(EVENT_RULES[name].table(scale))


@cache
def _distribution_rule(name: str) -> bool:
    return audit_distribution_rule(DISTRIBUTION_RULES[name].chance, bins=3, tokens=4).truthful
