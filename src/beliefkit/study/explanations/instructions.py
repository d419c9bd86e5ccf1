"""The page that explains payment, at the depth that the arm's disclosure allows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING

from beliefkit.study.explanations.devices import device_rules, throw
from beliefkit.study.explanations.kinds import Kind, kind_of
from beliefkit.study.explanations.phrases import chance_text, say
from beliefkit.study.explanations.tables import PaymentTable, chance_table
from beliefkit.study.questions.belief import Belief, Scored
from beliefkit.study.sections import Disclosure, Payment
from beliefkit.study.truthfulness import pays_truth_best
from beliefkit.study.wording import Words

if TYPE_CHECKING:
    from beliefkit.study.study import Study


@dataclass(frozen=True)
class Explanation:
    """What to show, in this order. `example` has one paragraph per rule, and is empty under "statement"."""

    title: str
    paragraphs: list[str]
    example_title: str = ""
    example: list[str] = field(default_factory=list)
    table: PaymentTable | None = None
    """Under "chances", if it holds for every paid question. Each question's own is `chance_table`."""


def depth(study: "Study", arm: str) -> Disclosure | None:
    """The arm's disclosure. Where "truth pays best" would be false, the rule is described instead."""
    disclosure = study.disclosure(arm)
    if (
        study.payment
        and disclosure == "statement"
        and not _are_truthful(study.paid_questions(arm), study.payment.currency)
    ):
        return "description"
    return disclosure


def _are_truthful(questions: Sequence[Scored], currency: str) -> bool:
    return all(pays_truth_best(question, currency) for question in questions if isinstance(question, Belief))


def truth_statement(questions: Sequence[Scored], words: Words) -> str:
    """That the truth pays best on these questions, or "" if it is not so on all of them."""
    beliefs = [question for question in questions if isinstance(question, Belief)]
    if not beliefs or not _are_truthful(beliefs, words.currency):
        return ""
    return say(words, "truth_cash" if any(question.is_cash for question in beliefs) else "truth")


def explain(
    study: "Study", arm: str, words: Words, pages: Sequence[str] | None = None, *, by_hand: bool = False
) -> Explanation:
    """The instructions and the worked example for one arm.

    `pages` narrows them to the questions that one respondent was given.
    Pass `by_hand` for a form that plays a digital study by its own random numbers, as an XLSForm does.
    """
    payment, paid, title = study.payment, study.paid_questions(arm, pages), say(words, "title")
    fee = [say(words, "fee", fee=words.money(payment.fee))] if payment and payment.fee else []
    if payment is None or not paid:
        return Explanation(title, fee + list(_check_terms(study, arm, words)))
    by_hand, disclosure = by_hand or payment.is_physical, depth(study, arm)
    kinds = [(question, kind_of(question, words, by_hand=by_hand)) for question in paid]
    lotteries = [question for question in paid if isinstance(question, Belief) and not question.is_cash]

    paragraphs = [*fee, _offer(payment, paid, words, by_hand), truth_statement(paid, words)]
    for question, kind in kinds:
        if disclosure != "statement" or not isinstance(question, Belief):
            paragraphs += [" ".join(kind.description), kind.formula * (disclosure == "chances")]
    if disclosure != "statement" and any(isinstance(question, Belief) for question in paid):
        key = "lottery" if len(lotteries) == len(paid) else "lottery_and_cash" if lotteries else "cash"
        paragraphs.append(say(words, key))
    if lotteries:
        paragraphs.append(say(words, f"draw_{payment.draw}"))
    if payment.is_physical and disclosure != "statement":
        paragraphs += [rule for question in lotteries for rule in device_rules(question, payment, words)]
    paragraphs += [" ".join(_small_print(payment, paid, words)), *_check_terms(study, arm, words)]
    paragraphs = list(dict.fromkeys(filter(None, paragraphs)))
    if disclosure == "statement":
        return Explanation(title, paragraphs)

    # The first question of each rule stands for the others.
    first = {(q.type, q.rule, kind.description[0]): (q, kind) for q, kind in reversed(kinds)}
    chosen = sorted(first.values(), key=lambda pair: paid.index(pair[0]))
    example = [_example(question, kind, words) for question, kind in chosen]
    if lotteries and payment.is_physical:
        played = throw(lotteries[0], payment, words, winning=True)
        example.append(f"{played.story} {say(words, 'you_win' if played.won else 'you_lose')}")
    if len({question.stake for question in lotteries}) == 1:
        example.append(say(words, "example_prize", prize=words.money(lotteries[0].stake)))
    tables = [chance_table(question, words) for question in paid] if disclosure == "chances" else [None]
    table = tables[0] if all(each == tables[0] for each in tables) else None
    return Explanation(title, paragraphs, say(words, "example_title"), example, table)


def _offer(payment: Payment, paid: list[Scored], words: Words, by_hand: bool) -> str:
    mode = "single" if len(paid) == 1 else "one" if by_hand and payment.pay == "average" else payment.pay
    prize = say(words, "prize", prize=words.money(paid[0].stake))
    if len({question.stake for question in paid}) > 1:
        prize = say(words, "prize_varies")
    return f"{say(words, f'pay_{mode}', count=len(paid))} {prize}"


def _small_print(payment: Payment, paid: list[Scored], words: Words) -> Iterator[str]:
    yield say(words, "skipped")
    beliefs = [question for question in paid if isinstance(question, Belief)]
    if beliefs:
        yield say(words, f"void_{payment.if_void}")
    if any(question.known_outcome is None and not question.urn_balls for question in beliefs):
        yield say(words, "later")


def _check_terms(study: "Study", arm: str, words: Words) -> Iterator[str]:
    from beliefkit.study.questions.quiz import Check  # The checks take their items from this package.

    for page in study.pages(arm):
        if isinstance(page, Check) and page.on_failure != "continue" and study.payment:
            yield say(words, f"check_{page.on_failure}", attempts=page.attempts)


def _example(question: Scored, kind: Kind, words: Words) -> str:
    def sentence(condition: str, chance: Fraction) -> str:
        if question.is_cash:
            amount = words.money(chance * Fraction(question.stake))
            return say(words, "example_cash", condition=condition, amount=amount)
        return say(words, "example_chance", condition=condition, chance=chance_text(words, chance))

    return " ".join([kind.supposition, *(sentence(*case) for case in kind.cases)])
