"""Each kind of paid question in words: its rule, its formula, an example and a table.

Every figure comes from the question's own `chance`, so the words cannot drift from the payment.
"""

from dataclasses import dataclass
from fractions import Fraction

from beliefkit.core.outcomes import Outcome
from beliefkit.core.rules import EVENT_RULES
from beliefkit.study.explanations.phrases import formula, out_of, say
from beliefkit.study.questions.belief import Scored
from beliefkit.study.questions.distribution import Distribution
from beliefkit.study.questions.probability import Probability
from beliefkit.study.questions.rate import Rate
from beliefkit.study.truthfulness import pays_truth_best
from beliefkit.study.wording import Words

MOST_STEPS_SHOWN = 20

EVENT_FORMULAS = {
    "binarized": ("1 − (1 − p)²", "1 − p²"),
    "quadratic-cash": ("1 − (1 − p)²", "1 − p²"),
    "matching": ("1 − (1 − p)² / 2", "(1 − p²) / 2"),
    "field-guide-squared": ("p²", "(1 − p)²"),
    "field-guide-linear": ("p", "1 − p"),
}
"""How each rule is written for respondents. A test evaluates these against the rules."""
DISTRIBUTION_FORMULAS = {"quadratic": "1/2 + p − S/2", "spherical": "p / √S", "ranked": "1 − A"}


@dataclass(frozen=True)
class Kind:
    """One question's rule in words. Its example's `cases` are conditions, each with the chance that it earns."""

    family: str
    """Questions of one family and rule share a worked example."""
    description: list[str]
    formula: str
    supposition: str
    cases: list[tuple[str, Fraction]]
    header: list[str]
    rows: list[tuple[str, list[Fraction]]]


def example_report(steps: int) -> int:
    """The answer that examples use: near 7 out of 10."""
    return (7 * steps + 5) // 10


def kind_of(question: Scored, words: Words, *, by_hand: bool = False) -> Kind:
    """How a paid question is explained."""
    if isinstance(question, Rate) and question.against == "rate" and (question.is_cash or not by_hand):
        return _rate(question, words)
    if isinstance(question, Probability):
        return _event(question, words)
    if isinstance(question, Distribution):
        return _distribution(question, words)
    return _mimic(words)


def _shown(steps: int) -> list[int]:
    """Every step of a short scale, and eleven of a long one."""
    return list(range(steps + 1)) if steps <= MOST_STEPS_SHOWN else [steps * n // 10 for n in range(11)]


def _event(question: Probability, words: Words) -> Kind:
    member, scale = isinstance(question, Rate), question.scale
    conditions = [
        say(words, key) for key in (("if_member", "if_not_member") if member else ("if_happens", "if_not"))
    ]
    table, report = EVENT_RULES[question.rule].table(scale), example_report(scale)
    yes, no = map(formula, EVENT_FORMULAS[question.rule])
    description = [say(words, "rule_member" if member else "rule_event")]
    return Kind(
        family="event",
        description=description
        + [say(words, "rule_big_mistakes")] * pays_truth_best(question, words.currency),
        formula=say(words, "formula_event", yes=yes, no=no, scale=scale),
        supposition=say(words, "example_answer", answer=out_of(words, report, scale)),
        cases=list(zip(conditions, table[report], strict=True)),
        header=[say(words, "table_answer"), *conditions],
        rows=[(out_of(words, step, scale), list(table[step])) for step in _shown(scale)],
    )


def _rate(question: Rate, words: Words) -> Kind:
    scale, report = question.scale, example_report(question.scale)

    def case(answer: int, count: int) -> tuple[str, Fraction]:
        condition = say(words, "if_rate", rate=out_of(words, count, scale))
        return condition, question.chance(answer, Outcome(count, "", scale))

    counts = (0, scale // 2, scale)
    return Kind(
        family="rate",
        description=[say(words, "rule_rate")],
        formula=say(words, "formula_rate", formula=formula("1 − (p − x)²"), scale=scale),
        supposition=say(words, "example_answer", answer=out_of(words, report, scale)),
        cases=[case(report, report), case(report, scale // 5)],
        header=[say(words, "table_answer"), *(case(0, count)[0] for count in counts)],
        rows=[(out_of(words, n, scale), [case(n, count)[1] for count in counts]) for n in _shown(scale)],
    )


def _distribution(question: Distribution, words: Words) -> Kind:
    bins, ordered = len(question.bins), question.distribution_rule.ordered
    total = question.beans if question.input == "balls" else 100

    def chance(share: int, rest_on: int, outcome: int = 0) -> Fraction:
        shares = [share, *[0] * (bins - 1)]
        shares[rest_on] = total - share
        return question.chance(shares, Outcome(outcome, ""))

    report = example_report(total)
    rests = {"table_near": 1} | ({"table_far": bins - 1} if ordered and bins > 2 else {})
    family = "ranked" if ordered else "distribution"
    return Kind(
        family=family,
        description=[say(words, f"rule_{family}")],
        formula=say(words, f"formula_{family}", formula=formula(DISTRIBUTION_FORMULAS[question.rule])),
        supposition=say(words, "example_shares", count=bins, answer=out_of(words, report, total)),
        cases=[(say(words, "if_first"), chance(report, 1)), (say(words, "if_second"), chance(report, 1, 1))],
        header=[say(words, key) for key in ("table_share", *rests)],
        rows=[(out_of(words, n, total), [chance(n, rest) for rest in rests.values()]) for n in _shown(total)],
    )


def _mimic(words: Words) -> Kind:
    return Kind(
        family="mimic",
        description=[say(words, "rule_mimic")],
        formula=say(words, "formula_mimic", formula=formula("1 − D")),
        supposition=say(words, "example_copy", answer=out_of(words, 80, 100)),
        cases=[(say(words, "if_copy"), Fraction(80, 100))],
        header=[say(words, "table_copy"), say(words, "table_cash")],
        rows=[(out_of(words, score, 100), [Fraction(score, 100)]) for score in _shown(100)],
    )
