"""The first tables."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

ID = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def create(name: str, *parts: Any) -> None:
    columns = (sa.Column("id", ID, primary_key=True), *parts, needed("at", sa.Double))
    op.create_table(name, *columns, sqlite_autoincrement=name in ("respondents", "outcomes", "ledger"))


def needed(name: str, kind: Any, *more: Any, unique: bool = False) -> sa.Column[Any]:
    return sa.Column(name, kind, *more, nullable=False, unique=unique)


def respondent(*, nullable: bool = False) -> sa.Column[int]:
    return sa.Column("respondent_id", ID, sa.ForeignKey("respondents.id"), nullable=nullable)


def upgrade() -> None:
    create("settings", needed("name", sa.Text, unique=True), needed("value", sa.Text))
    create("logins", needed("kind", sa.Text), needed("key", sa.Text))
    op.create_index("logins_by_key", "logins", ["kind", "key"])
    create("study_versions", needed("digest", sa.Text, unique=True), needed("source", sa.Text))
    create(
        "respondents",
        needed("label", sa.Text, unique=True),
        *(needed(name, sa.Text) for name in ("kind", "source", "arm", "language", "secret")),
        needed("study_version", ID, sa.ForeignKey("study_versions.id")),
        needed("pages", sa.Text),
        needed("by_hand", sa.Boolean),
        sa.Column("token_hash", sa.Text, unique=True),
        sa.Column("started_at", sa.Double),
    )
    op.create_index("respondents_by_arm", "respondents", ["kind", "arm"])
    create(
        "answers",
        respondent(),
        *(needed(name, sa.Text) for name in ("question", "state", "language")),
        needed("revision", sa.Integer),
        sa.Column("value", sa.Text),
        sa.Column("entered", sa.Text),
        sa.Column("input", sa.Text),
        needed("study_version", ID, sa.ForeignKey("study_versions.id")),
        sa.Column("seconds", sa.Double),
        sa.UniqueConstraint("respondent_id", "question", "revision"),
    )
    create(
        "edits",
        respondent(),
        *(needed(name, sa.Text) for name in ("question", "edit_id", "action", "device")),
        needed("ms", sa.BigInteger),
        sa.Column("entered", sa.Text),
        sa.Column("state", sa.Text),
        needed("late", sa.Boolean),
        sa.UniqueConstraint("respondent_id", "question", "edit_id"),
    )
    create(
        "events",
        respondent(),
        *(needed(name, sa.Text) for name in ("kind", "key")),
        needed("revision", sa.Integer),
        sa.Column("value", sa.Text),
        sa.UniqueConstraint("respondent_id", "kind", "key", "revision"),
    )
    create(
        "outcomes",
        respondent(nullable=True),
        *(needed(name, sa.Text) for name in ("question", "text")),
        *(sa.Column(name, sa.BigInteger) for name in ("value", "of")),
        sa.Column("groups", sa.Text),
    )
    op.create_index("outcomes_by_respondent", "outcomes", ["respondent_id"])
    create(
        "ledger",
        respondent(nullable=True),
        needed("sequence", sa.Integer),
        *(needed(name, sa.Text) for name in ("batch", "fee", "bonus", "currency")),
        sa.UniqueConstraint("respondent_id", "sequence"),
    )
    create("erasures", sa.Column("fingerprint", sa.Text, unique=True))
