"""Erasure on request: the one thing that takes records away.

An erased id leaves a salted hash, which is tied to no other record. Without it, the next import of a platform's
export would bring the respondent back, and their panel link would enrol and pay them a second time.
"""

import hmac
import secrets
from collections.abc import Iterable, Mapping, Sequence

from sqlalchemy import Connection, delete, func, insert, select, update

from beliefkit.store import schema
from beliefkit.store.database import Database, DatabaseUnavailable
from beliefkit.store.reading import in_batches, setting
from beliefkit.store.records import Respondent
from beliefkit.store.writing import Appender

_SALT = "erasure salt"


def erased_labels(connection: Connection, labels: Iterable[str]) -> set[str]:
    """Those of these ids that were erased, and may not return."""
    if (salt := setting(connection, _SALT)) is None:
        return set()
    column, wanted = schema.erasures.c.fingerprint, {_fingerprint(salt, label): label for label in labels}
    found = (connection.scalars(select(column).where(column.in_(part))) for part in in_batches(list(wanted)))
    return {wanted[fingerprint] for part in found for fingerprint in part}


def count_erased(connection: Connection) -> int:
    """How many respondents have been erased."""
    return connection.scalar(select(func.count()).select_from(schema.erasures)) or 0


def remove_respondents(
    connection: Connection, respondents: Sequence[Respondent], now: float, *, may_return: bool
) -> None:
    """Delete these respondents and their records. What they were paid stays in the ledger, without their name."""
    ledger, people = schema.ledger, schema.respondents
    for ids in in_batches([respondent.id for respondent in respondents]):
        for table in schema.OWN_RECORDS:
            connection.execute(delete(table).where(table.c.respondent_id.in_(ids)))
        connection.execute(update(ledger).where(ledger.c.respondent_id.in_(ids)).values(respondent_id=None))
        connection.execute(delete(people).where(people.c.id.in_(ids)))
    if (salt := setting(connection, _SALT)) is None:
        salt = secrets.token_hex(32)
        Appender(connection, now, study_version=0).setting(_SALT, salt)
    labels = {respondent.label for respondent in respondents}
    remembered = set() if may_return else labels - erased_labels(connection, labels)
    fingerprints = [_fingerprint(salt, label) if label in remembered else None for label in labels]
    connection.execute(insert(schema.erasures), [{"fingerprint": each, "at": now} for each in fingerprints])


def forget_small_groups(connection: Connection, smallest: Mapping[str, int]) -> None:
    """Drop the name and the counts of each frozen group with fewer members than its question's `min_group`.

    They could point to one person, and no payment depends on them: an unknown group is too small as well.
    """
    table = schema.outcomes
    frozen = select(table).where(table.c.groups.is_not(None), table.c.question.in_(list(smallest)))
    for row in connection.execute(frozen).all():
        kept = {name: counts for name, counts in row.groups.items() if counts[1] >= smallest[row.question]}
        connection.execute(update(table).where(table.c.id == row.id).values(groups=kept))


def scrub(database: Database) -> bool:
    """Rewrite a SQLite file, so that nothing deleted lingers in it or its log. Returns whether that was possible."""
    try:
        database.maintain("VACUUM")
        is_busy = database.maintain("PRAGMA wal_checkpoint(TRUNCATE)")
    except DatabaseUnavailable:
        return False
    return not is_busy


def _fingerprint(salt: str, label: str) -> str:
    return hmac.digest(salt.encode(), label.encode(), "sha256").hex()
