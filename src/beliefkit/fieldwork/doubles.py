"""The same person twice: in one file, or under another spelling of their id. They would be paid twice."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from sqlalchemy import Connection

from beliefkit.errors import InputError, listed
from beliefkit.fieldwork.submission import Submission
from beliefkit.store.reading import all_labels, form_owners

_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
"""Other form ids, such as a row's number, can repeat between files."""
_MEND = (
    "A spreadsheet drops leading zeros, so import the file as it was downloaded. "
    "If this is someone else, give them a clearly different id."
)


class Doubles:
    """Finds rows that are already stored under another id. `labels` are all the ids being imported."""

    def __init__(self, connection: Connection, labels: Sequence[str]) -> None:
        self._owners, self._stored = form_owners(connection), set(all_labels(connection))
        # An id that the file also has in its stored spelling belongs to someone else.
        self._absent = {_loosely(label): label for label in self._stored.difference(labels)}

    def refuse(self, submission: Submission) -> None:
        label = submission.respondent
        if _UUID.search(submission.id) and (owner := self._owners.get(submission.id, label)) != label:
            raise InputError(f'this form is stored under the id "{owner}". {_MEND}')
        if label not in self._stored and (twin := self._absent.get(_loosely(label))):
            raise InputError(f'"{twin}" is stored, and seems to be the same person. {_MEND}')


def _loosely(label: str) -> str:
    return label.casefold().removesuffix(".0").lstrip("0")


def without_duplicates(
    submissions: list[Submission], faults: list[str], notes: list[str]
) -> Iterator[Submission]:
    """One submission for each visit. Rows that differ are added to `faults`."""
    visits: dict[tuple[str, bool], list[Submission]] = defaultdict(list)
    for submission in submissions:
        visits[submission.respondent or submission.place, submission.follow_up].append(submission)
    copies = []
    for first, *others in visits.values():
        if all(replace(other, place=first.place) == first for other in others):
            copies += [first.respondent] * bool(others)
            yield first
        else:
            places = " and ".join([first.place, *(other.place.rpartition(", ")[2] for other in others[:5])])
            differing = listed(
                dict.fromkeys(name for other in others for name in _differences(first, other)), 8
            )
            paid = " If each was paid, enter the sum as its amount." * any(other.paid for other in others)
            faults.append(
                f'{places}: respondent "{first.respondent}" has rows that differ, in {differing}. '
                f"Keep the right one.{paid}"
            )
    if copies:
        notes.append(f"Identical rows were stored once for {listed(copies)}.")
    spellings = Counter(label.casefold() for label in {submission.respondent for submission in submissions})
    if alike := [label for label, count in spellings.items() if count > 1]:
        notes.append(f"Ids that differ only in letter case were kept as different people: {listed(alike)}.")


def _differences(one: Submission, other: Submission) -> Iterator[str]:
    for name, ours in vars(one).items():
        theirs = getattr(other, name)
        if isinstance(ours, dict):
            yield from (key for key in ours | theirs if ours.get(key) != theirs.get(key))
        elif name != "place" and ours != theirs:
            yield name
