"""What a running server reads and writes: one respondent at a time, and edits in bulk."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import orjson
from sqlalchemy import Connection, exists, func, select

from beliefkit.store import schema
from beliefkit.store.reading import find_respondents
from beliefkit.store.records import Edit, Respondent

Fate = Literal["stored", "conflict", "no respondent"]


class EditRow(NamedTuple):
    """An edit on its way to disk. `entered` and `state` are JSON text."""

    question: str
    edit_id: str
    action: str
    device: str
    ms: int
    entered: str | None
    state: str | None
    late: bool
    at: float
    token_hash: str


# The database finds the respondent, and sees whether the page has been answered, in the same step as the
# insert. So nothing that a server remembers can be out of date when another server answers or erases.
_INSERT_EDITS = """
INSERT INTO edits (respondent_id, question, edit_id, action, device, ms, entered, state, late, at)
SELECT r.id, e.question, e.edit_id, e.action, e.device, e.ms, e.entered, e.state,
       e.late OR EXISTS (SELECT 1 FROM answers a WHERE a.respondent_id = r.id AND a.question = e.question), e.at
FROM {rows} JOIN respondents r ON r.token_hash = e.token_hash
WHERE true
ON CONFLICT DO NOTHING
"""
_ONE_ROW = _INSERT_EDITS.format(rows=f"(SELECT {', '.join(f'? AS {name}' for name in EditRow._fields)}) e")
_TYPES = {"ms": "bigint", "late": "boolean", "at": "float8"}
_ALL_ROWS = _INSERT_EDITS.format(
    rows=f"unnest({', '.join(f'%b::' + _TYPES.get(name, 'text') + '[]' for name in EditRow._fields)})"
    f" e ({', '.join(EditRow._fields)})"
)


def respondent_with_token(
    connection: Connection, token_hash: str, *, lock: bool = False
) -> Respondent | None:
    """The holder of a token. With `lock`, other writers of their records wait for this transaction."""
    table = schema.respondents
    if lock and connection.dialect.name != "sqlite":
        # FOR NO KEY UPDATE: their edits, which only refer to the row, still go in.
        connection.execute(
            select(table.c.id).where(table.c.token_hash == token_hash).with_for_update(key_share=True)
        )
    found = find_respondents(connection, table.c.token_hash == token_hash)
    return found[0] if found else None


def has_label(connection: Connection, label: str) -> bool:
    """Whether any respondent has this label."""
    return bool(connection.scalar(select(exists().where(schema.respondents.c.label == label))))


def count_edits(connection: Connection, respondent: Respondent, question: str) -> int:
    """How many edits a respondent has made on one page."""
    table = schema.edits
    mine = (table.c.respondent_id == respondent.id, table.c.question == question)
    return connection.scalar(select(func.count()).where(*mine)) or 0


def latest_edit(connection: Connection, respondent: Respondent, question: str) -> Edit | None:
    """The last edit that counts on one page: the draft."""
    table = schema.edits
    query = (
        select(*(table.c[name] for name in Edit.__slots__))
        .where(table.c.respondent_id == respondent.id, table.c.question == question, ~table.c.late)
        .order_by(table.c.ms.desc(), table.c.id.desc())
    )
    row = connection.execute(query.limit(1)).first()
    return None if row is None else Edit(*row)


def insert_edits(connection: Connection, rows: Sequence[EditRow]) -> bool:
    """Store the edits that are not yet stored. Returns whether all were new; if not, ask `fate_of`."""
    if connection.dialect.name == "sqlite":
        result = connection.exec_driver_sql(_ONE_ROW, list(rows))
    else:
        result = connection.exec_driver_sql(_ALL_ROWS, tuple(map(list, zip(*rows, strict=True))))
    return result.rowcount == len(rows)


def fate_of(connection: Connection, row: EditRow) -> Fate:
    """What became of an edit that was given to `insert_edits`. A resend is stored; another with its id is not."""
    edits, people = schema.edits, schema.respondents
    stored = connection.execute(
        select(edits.c.action, edits.c.device, edits.c.ms, edits.c.entered, edits.c.state)
        .join(people)
        .where(people.c.token_hash == row.token_hash)
        .where(edits.c.question == row.question, edits.c.edit_id == row.edit_id)
    ).first()
    if stored is None:
        return "no respondent"
    sent = (
        row.action,
        row.device,
        row.ms,
        *(text and orjson.loads(text) for text in (row.entered, row.state)),
    )
    return "stored" if tuple(stored) == sent else "conflict"
