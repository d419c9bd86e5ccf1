"""Opening a SQLite or PostgreSQL database, and its transactions."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike, fspath
from pathlib import Path
from typing import Any, Self

from sqlalchemy import URL, Connection, create_engine, event, func, inspect, make_url, select, text
from sqlalchemy.exc import ArgumentError, DataError, DBAPIError, IntegrityError, ProgrammingError

from beliefkit.errors import BeliefkitError, InputError

DATABASE_FORMAT = "0001"
DatabaseSource = str | PathLike[str] | None
"""A SQLite file, a `sqlite:///` or `postgresql://` address, or None for the file beside the study."""

_LOCK = 0x62656C69  # Any number that all beliefkit processes on one PostgreSQL database share.


class DatabaseUnavailable(BeliefkitError):
    """The database cannot be reached, is busy, or is full. It is safe to try again."""


def database_url(db: DatabaseSource, study_path: Path) -> URL:
    """The address that `--db` stands for."""
    given = fspath(study_path.with_suffix(".sqlite") if db is None else db)
    if "://" not in given:
        return URL.create("sqlite", database=given)
    try:
        url = make_url(given)
    except (ArgumentError, ValueError):
        raise InputError(
            "--db is not a valid address. Write postgresql://USER@HOST/NAME, or a file."
        ) from None
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() != "sqlite" or url.database in (None, "", ":memory:"):
        raise InputError(f"--db {url} is not supported. Give a SQLite file or a postgresql:// address.")
    return url


class Database:
    """An open database with today's tables. Close it, or use it in a `with` block."""

    def __init__(self, url: URL, *, create: bool = True) -> None:
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self.name = str(url.database if self.is_sqlite else url.set(drivername="postgresql"))
        if self.is_sqlite and not create and not Path(self.name).is_file():
            raise InputError(
                f"there is no database at {self.name}. Collect answers first, with serve, import or "
                "simulate, or name the database with --db."
            )
        try:
            self.engine = create_engine(url, pool_pre_ping=not self.is_sqlite)
        except ModuleNotFoundError:
            raise InputError('PostgreSQL needs its driver. Run: pip install "psycopg[binary]"') from None
        if self.is_sqlite:
            event.listen(self.engine, "connect", _configure_sqlite)
        try:
            self._migrate()
        except BeliefkitError:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """One consistent view, which does not hold up writers."""
        with self._transaction() as connection:
            start = "BEGIN" if self.is_sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY"
            connection.exec_driver_sql(start)
            yield connection

    @contextmanager
    def writing(self, *, shared: bool = False) -> Iterator[Connection]:
        """A transaction that stores everything or nothing, and that no other writer overlaps.

        On PostgreSQL, `shared` writers overlap one another. That is for one respondent's own records.
        """
        with self._transaction() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            else:
                lock = func.pg_advisory_xact_lock_shared if shared else func.pg_advisory_xact_lock
                connection.execute(select(lock(_LOCK)))
            yield connection

    @contextmanager
    def _transaction(self) -> Iterator[Connection]:
        try:
            with self.engine.begin() as connection:
                yield connection
        except (IntegrityError, ProgrammingError, DataError):
            raise
        except DBAPIError as error:
            reason = str(error.orig).strip().splitlines()[0]
            raise DatabaseUnavailable(f"the database {self.name} cannot be used: {reason}") from error

    def _format(self, connection: Connection) -> str | None:
        tables = inspect(connection).get_table_names()
        if "alembic_version" in tables:
            return str(connection.scalar(text("SELECT version_num FROM alembic_version")))
        if tables:
            raise InputError(
                f"{self.name} holds another program's tables. Give beliefkit a database of its own."
            )
        return None

    def _migrate(self) -> None:
        with self.reading() as connection:
            found = self._format(connection)
        if found == DATABASE_FORMAT:
            return
        if found is not None and not (found.isdigit() and found < DATABASE_FORMAT):
            raise InputError(f"{self.name} has format {found}, which needs a newer beliefkit. Upgrade it.")
        from alembic.command import upgrade
        from alembic.config import Config

        config = Config()
        config.set_main_option("script_location", "beliefkit.store:migrations")
        with self.writing() as connection:
            config.attributes["connection"] = connection
            upgrade(config, "head")


def _configure_sqlite(connection: Any, _: object) -> None:
    connection.isolation_level = None  # Transactions begin explicitly, in `reading` and `writing`.
    # FULL syncs the log at every commit: what the server confirms survives a power cut.
    for pragma in ("busy_timeout=30000", "journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON"):
        connection.execute(f"PRAGMA {pragma}")
