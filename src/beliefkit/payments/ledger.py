"""The payment list: what each respondent has earned, has been paid, and is still owed."""

import csv
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from os import PathLike
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, func, select

from beliefkit.core.money import rounded
from beliefkit.errors import InputError
from beliefkit.payments.settlement import Settlement, payment_of, settle
from beliefkit.store import schema
from beliefkit.store.database import DatabaseSource
from beliefkit.store.reading import common_outcomes, count_respondents, respondent_batches
from beliefkit.store.records import Respondent
from beliefkit.store.studies import open_database
from beliefkit.store.writing import Appender
from beliefkit.study import Study, StudySource, load_study

Progress = Callable[[int, int], None]
PAYMENT_COLUMNS = (
    *("respondent", "status", "question", "win_chance", "won", "fee", "bonus", "total"),
    *("paid", "owed", "currency", "note", "simulated"),
)


@dataclass(frozen=True)
class Account:
    """A respondent's settlement beside their ledger. A negative amount owed was paid in excess."""

    respondent: Respondent
    settlement: Settlement

    @property
    def paid(self) -> Decimal:
        return rounded(self.respondent.paid_fee + self.respondent.paid_bonus, self.settlement.currency)

    @property
    def owed(self) -> Decimal:
        """While the bonus is pending, only what is left of the fee."""
        total = self.settlement.total
        return max(self.settlement.fee, self.paid) - self.paid if total is None else total - self.paid

    @property
    def owed_bonus(self) -> Decimal:
        """The part of what is owed that is not the fee."""
        return self.owed - min(max(self.owed, Decimal(0)), self.settlement.fee - self.respondent.paid_fee)

    def row(self) -> dict[str, Any]:
        """The respondent's row of the payment list."""
        settlement, chance = self.settlement, self.settlement.win_chance
        return {
            "respondent": self.respondent.label,
            **{name: getattr(settlement, name) for name in ("status", "question", "fee", "bonus", "total")},
            "win_chance": None if chance is None else float(chance),
            "won": None if settlement.won is None else int(settlement.won),
            "paid": self.paid,
            "owed": self.owed,
            "currency": settlement.currency,
            "note": settlement.note,
            "simulated": int(self.respondent.kind == "simulated"),
        }


@dataclass
class PaySummary:
    """The totals of a payment list. `batch` names the ledger's new rows, if any were recorded."""

    currency: str
    statuses: Counter[str] = field(default_factory=Counter)
    waiting: Counter[str] = field(default_factory=Counter)
    winners: int = 0
    earned: Decimal = Decimal(0)
    paid: Decimal = Decimal(0)
    owed: Decimal = Decimal(0)
    overpaid: dict[str, Decimal] = field(default_factory=dict)
    simulated: int = 0
    batch: str | None = None

    def add(self, account: Account) -> None:
        settlement = account.settlement
        self.statuses[settlement.status] += 1
        self.waiting.update([settlement.note] if settlement.status == "pending" else [])
        self.winners += bool(settlement.won)
        self.earned += settlement.fee + (settlement.bonus or 0)
        self.paid += account.paid
        self.owed += max(account.owed, 0)
        self.simulated += account.respondent.kind == "simulated"
        if account.owed < 0:
            self.overpaid[account.respondent.label] = -account.owed


def account_batches(
    connection: Connection, study: Study, progress: Progress | None = None
) -> Iterator[list[Account]]:
    """Every respondent's account, in order of arrival."""
    common, total, done = common_outcomes(connection), count_respondents(connection), 0
    for batch in respondent_batches(connection):
        yield [Account(respondent, settle(study, respondent, common)) for respondent in batch]
        done += len(batch)
        if progress:
            progress(done, total)


def payment_frame(accounts: list[Account]) -> Any:
    """Accounts as a data frame, with money as exact decimals."""
    import pandas as pd

    frame = pd.DataFrame([account.row() for account in accounts], columns=list(PAYMENT_COLUMNS))
    return frame.astype({"win_chance": "float64", "won": "Int64", "simulated": "Int64"})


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
    files = [Path(file) for file in (out, prolific) if file is not None]
    if record and not files:
        raise InputError("--record needs --out or --prolific, so that you keep the list of whom to pay.")
    summary = PaySummary(payment_of(study).currency)
    with (
        open_database(study, db) as database,
        database.writing() if record else database.reading() as connection,
    ):
        _protect_recorded_lists(connection, files)
        batch, bonuses = _next_batch(connection), list[tuple[str, Decimal]]()
        with Appender(connection, time.time(), study_version=0) as records:

            def frames() -> Iterator[Any]:
                yield payment_frame([])
                for accounts in account_batches(connection, study, progress):
                    yield payment_frame([account for account in accounts if account.owed or not owed_only])
                    for account in accounts:
                        summary.add(account)
                        if account.owed_bonus > 0:
                            bonuses.append((account.respondent.label, account.owed_bonus))
                        if record and account.owed > 0:
                            fee, bonus = account.owed - account.owed_bonus, account.owed_bonus
                            records.payment(account.respondent, fee, bonus, summary.currency, batch)
                            summary.batch = batch

            _write(frames(), out)
            if prolific is not None:
                _write_bonuses(bonuses, Path(prolific))
            if summary.batch:
                records.setting(batch, [str(file.resolve()) for file in files])
    return summary


def _next_batch(connection: Connection) -> str:
    names = schema.settings.c.name
    return f"batch {(connection.scalar(select(func.count()).where(names.like('batch %'))) or 0) + 1}"


def _protect_recorded_lists(connection: Connection, files: list[Path]) -> None:
    """A recorded batch's file may be the only list of people who are marked as paid but still wait for money."""
    table = schema.settings
    for name, paths in connection.execute(
        select(table.c.name, table.c.value).where(table.c.name.like("batch %"))
    ):
        for file in files:
            if file.exists() and str(file.resolve()) in paths:
                raise InputError(
                    f"{file} is the list of {name}, which is recorded as paid. Give a new file name."
                )


def _write(frames: Iterator[Any], out: str | PathLike[str] | None) -> None:
    if out is None:
        for _ in frames:
            pass
    else:
        from beliefkit.tables import write_table

        write_table(frames, out)


def _write_bonuses(bonuses: list[tuple[str, Decimal]], file: Path) -> None:
    """Prolific's bulk format: `id,amount` in whole currency units, with no header and no zero amounts."""
    for label, _ in bonuses:
        if not label.replace("-", "").replace("_", "").isalnum() or label[0] == "-":
            raise InputError(f'respondent "{label}" is not a Prolific id, so no bonus list was written.')
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream, lineterminator="\n").writerows(bonuses)
