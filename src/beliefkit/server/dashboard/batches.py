"""Batches of payments, read back from the ledger. A list that was lost on its way can be fetched again."""

from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from sqlalchemy import Connection, select

from beliefkit.store.schema import ledger, respondents


@dataclass
class Batch:
    """One batch. The name of one that `pay` recorded is "batch 1", "batch 2" and so on."""

    name: str
    at: float
    people: int = 0
    fees: Decimal = Decimal(0)
    bonuses: Decimal = Decimal(0)


class Entry(NamedTuple):
    respondent: str
    fee: Decimal
    bonus: Decimal
    total: Decimal
    currency: str


def batch_totals(connection: Connection) -> list[Batch]:
    """Every batch, oldest first. Erased respondents still count."""
    batches: dict[str, Batch] = {}
    query = select(ledger.c.batch, ledger.c.at, ledger.c.fee, ledger.c.bonus).order_by(ledger.c.id)
    for name, at, fee, bonus in connection.execute(query):
        batch = batches.setdefault(name, Batch(name, at))
        batch.people += 1
        batch.fees += Decimal(fee)
        batch.bonuses += Decimal(bonus)
    return list(batches.values())


def batch_entries(connection: Connection, name: str) -> list[Entry]:
    """Whom a batch pays, and how much."""
    query = select(respondents.c.label, ledger.c.fee, ledger.c.bonus, ledger.c.currency).join(ledger)
    return [
        Entry(label, Decimal(fee), Decimal(bonus), Decimal(fee) + Decimal(bonus), currency)
        for label, fee, bonus, currency in connection.execute(
            query.where(ledger.c.batch == name).order_by(ledger.c.id)
        )
    ]
