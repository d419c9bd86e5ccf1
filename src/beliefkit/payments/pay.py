"""Write the payment list, and record a batch as paid."""

import csv
import re
import time
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, nullcontext
from dataclasses import dataclass, field, replace
from decimal import Decimal
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sqlalchemy import Connection, func, select

from beliefkit.errors import InputError
from beliefkit.payments.ledger import (
    Account,
    PaySummary,
    Progress,
    account_batches,
    next_batch,
    paid_to_erased,
    payment_frame,
    recorded_batches,
)
from beliefkit.payments.settlement import payment_of
from beliefkit.store import schema
from beliefkit.store.database import DatabaseSource
from beliefkit.store.records import Respondent
from beliefkit.store.studies import open_database
from beliefkit.store.writing import Appender
from beliefkit.study import StudySource, load_study
from beliefkit.tables import write_table


def pay(
    study: StudySource,
    out: str | PathLike[str] | None = None,
    *,
    prolific: str | PathLike[str] | None = None,
    owed_only: bool = False,
    record: bool = False,
    db: DatabaseSource = None,
    progress: Progress | None = None,
) -> PaySummary:
    """Write the payment list to `out`, and Prolific's list of bonuses still owed to `prolific`.

    Running it again changes nothing. With `record`, what the files list as owed enters the ledger as paid,
    in the same step, so that the next batch holds only what is new.
    """
    study = load_study(study)
    files = [Path(file).resolve() for file in (out, prolific) if file is not None]
    if record and not files:
        raise InputError("--record needs --out or --prolific, so that you keep the list of whom to pay.")
    if len(set(files)) < len(files):
        raise InputError("--out and --prolific name the same file. Give each its own.")
    listing = _Listing(PaySummary(payment_of(study).currency), owed_only)
    with open_database(study, db) as database, ExitStack() as stack:
        # The files appear only with the ledger's rows: a list that was not recorded could be paid twice.
        drafts = [_draft(file, stack) for file in files]
        with database.reading() as connection:
            _protect_recorded_lists(connection, files)
            seen, listing.summary.paid = _ledger_mark(connection), paid_to_erased(connection)
            listing.summary.earned = listing.summary.paid
            frames = listing.frames(account_batches(connection, study, progress))
            if out is None:
                deque(frames, maxlen=0)
            else:
                write_table(frames, drafts[0])
        if prolific is not None:
            write_bonuses(((who.label, bonus) for who, _, bonus in listing.owed), drafts[-1])
        with database.writing() if record else nullcontext() as writer:
            if writer is not None and listing.owed:
                listing.summary.batch = _record(writer, listing, seen, files)
            for draft, file in zip(drafts, files, strict=True):
                draft.replace(file)
    return listing.summary


@dataclass
class _Listing:
    summary: PaySummary
    owed_only: bool
    owed: list[tuple[Respondent, Decimal, Decimal]] = field(default_factory=list)
    """Who is owed money, with the fee and the bonus."""

    def frames(self, batches: Iterator[list[Account]]) -> Iterator[Any]:
        yield payment_frame([])
        for accounts in batches:
            yield payment_frame([account for account in accounts if account.owed or not self.owed_only])
            for account in accounts:
                self.summary.add(account)
                if account.owed > 0:
                    who = replace(
                        account.respondent.bare(), id=account.respondent.id, ledger=account.respondent.ledger
                    )
                    self.owed.append((who, account.owed - account.owed_bonus, account.owed_bonus))


def _draft(file: Path, stack: ExitStack) -> Path:
    file.parent.mkdir(parents=True, exist_ok=True)
    return Path(stack.enter_context(TemporaryDirectory(dir=file.parent, prefix=".")), file.name)


def _ledger_mark(connection: Connection) -> int:
    return connection.scalar(select(func.count()).select_from(schema.ledger)) or 0


def _record(connection: Connection, listing: _Listing, seen: int, files: list[Path]) -> str:
    present = set(connection.scalars(select(schema.respondents.c.id)))
    if _ledger_mark(connection) != seen or any(who.id not in present for who, _, _ in listing.owed):
        raise InputError("someone else changed the ledger meanwhile, so nothing was recorded. Run pay again.")
    batch = next_batch(connection)
    with Appender(connection, time.time(), study_version=0) as records:
        for who, fee, bonus in listing.owed:
            records.payment(who, fee, bonus, listing.summary.currency, batch)
        records.setting(batch, [str(file) for file in files])
    return batch


def _protect_recorded_lists(connection: Connection, files: list[Path]) -> None:
    """A recorded batch's file may be the only list of people who are marked as paid but still wait for money."""
    for batch, recorded in recorded_batches(connection).items():
        for file in files:
            if file.exists() and str(file) in recorded:
                raise InputError(
                    f"{file.name} is the list of {batch}, which is recorded as paid. Give a new file name."
                )


def write_bonuses(owed: Iterable[tuple[str, Decimal]], file: Path) -> None:
    """Prolific's bulk format: `id,amount` in whole currency units, with no header and no zero amounts."""
    bonuses = [(label, bonus) for label, bonus in owed if bonus > 0]
    for label, _ in bonuses:
        if not re.fullmatch(r"[A-Za-z0-9][\w-]*", label):
            raise InputError(f'respondent "{label}" is not a Prolific id, so nothing was written. Use --out.')
    with file.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream, lineterminator="\n").writerows(bonuses)
