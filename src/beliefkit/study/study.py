"""A study that has passed its checks."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from random import Random

from beliefkit.errors import InputError, quoted, suggestion
from beliefkit.study.fields import Text, in_language
from beliefkit.study.order import shuffled
from beliefkit.study.questions import Question, Scored
from beliefkit.study.recruitment import Recruitment
from beliefkit.study.sections import Arm, Disclosure, Payment, Shuffle
from beliefkit.study.wording import Words

NO_ARM = ""
"""The arm of every respondent in a study without arms."""


@dataclass(frozen=True, eq=False)
class Study:
    """A study file, read and checked, with every default filled in. Get one from `load_study`."""

    path: Path
    source: str
    title: Text
    languages: tuple[str, ...]
    payment: Payment | None
    recruitment: Recruitment
    shuffle: Shuffle
    arms: tuple[Arm, ...]
    wording: Mapping[str, Mapping[str, str]]
    questions: tuple[Question, ...]
    """Every page as written, before any arm changes it."""
    arm_pages: Mapping[str, tuple[Question, ...]]

    @property
    def name(self) -> str:
        """The title in the default language."""
        return in_language(self.title, self.languages[0])

    @cached_property
    def digest(self) -> str:
        """A fingerprint of the study file, which tells its versions apart."""
        return hashlib.sha256(self.source.encode()).hexdigest()

    @property
    def arm_ids(self) -> tuple[str, ...]:
        """The arms' ids; `(NO_ARM,)` in a study without arms."""
        return tuple(self.arm_pages)

    def pages(self, arm: str) -> tuple[Question, ...]:
        """The pages that an arm sees, with its changes and in its order, before any shuffling."""
        if arm not in self.arm_pages:
            raise InputError(f"{quoted(arm)} is not an arm. {suggestion(arm, filter(None, self.arm_ids))}")
        return self.arm_pages[arm]

    def question(self, id: str, arm: str = NO_ARM) -> Question:
        """One question, as this arm sees it or else as written."""
        question = self._by_id.get((arm, id)) or self._by_id.get((None, id))
        if question is None:
            raise InputError(
                f"{quoted(id)} is not a question. {suggestion(id, (q.id for q in self.questions))}"
            )
        return question

    def paid_questions(self, arm: str, pages: Sequence[str] | None = None) -> list[Scored]:
        """The questions that can be drawn for payment, in the order written: the draw counts along this list.

        `pages` narrows it to those that one respondent was given.
        """
        paid = self._paid[arm]
        return paid if pages is None else [question for question in paid if question.id in pages]

    def order(self, arm: str, random: Random) -> list[str]:
        """The ids of one respondent's pages, shuffled as the study asks."""
        return [question.id for question in shuffled(self.pages(arm), self.shuffle, random)]

    def disclosure(self, arm: str) -> Disclosure | None:
        """What an arm is told about the rule. None in an unpaid study."""
        own = next((each.disclosure for each in self.arms if each.id == arm), None)
        return (own or self.payment.disclosure) if self.payment else None

    def words(self, language: str | None = None) -> Words:
        """The respondents' wording in one of the study's languages."""
        language = language or self.languages[0]
        return Words(language, self.wording.get(language, {}), self.payment.currency if self.payment else "")

    @cached_property
    def _by_id(self) -> dict[tuple[str | None, str], Question]:
        lists: dict[str | None, tuple[Question, ...]] = {None: self.questions}
        lists.update(self.arm_pages.items())
        return {(arm, question.id): question for arm, questions in lists.items() for question in questions}

    @cached_property
    def _paid(self) -> dict[str, list[Scored]]:
        def paid(arm: str) -> list[Scored]:
            seen = (self._by_id.get((arm, question.id)) for question in self.questions)
            return [question for question in seen if isinstance(question, Scored) and question.is_paid]

        return {arm: paid(arm) for arm in self.arm_pages}
