"""Opening a database: its tables, its format, and whose it is."""

import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import create_engine, func, insert, inspect, select, text
from sqlalchemy.exc import IntegrityError

from beliefkit.errors import BeliefkitError, InputError
from beliefkit.store import schema
from beliefkit.store.database import DATABASE_FORMAT, FORMAT_TABLE, Database, DatabaseUnavailable
from beliefkit.store.database import database_url as address
from tests.databases import free_port

STUDY = Path("study.toml")
OPEN_ON_SIGNAL = """
import sys
from pathlib import Path
import alembic.command, psycopg
from beliefkit.store.database import Database, database_url
print("ready", flush=True)
sys.stdin.read()
Database(database_url(sys.argv[1], Path("study.toml"))).close()
"""


def connect(db, **options):
    return Database(address(db, STUDY), **options)


def add_setting(connection, name):
    connection.execute(insert(schema.settings), {"name": name, "value": 1, "at": 0})


def count_settings(connection):
    return connection.scalar(select(func.count()).select_from(schema.settings))


def test_the_migrations_build_the_tables_that_the_schema_describes(database_url):
    with connect(database_url) as database, database.reading() as connection:
        context = MigrationContext.configure(
            connection, opts={"compare_type": True, "version_table": FORMAT_TABLE}
        )
        assert compare_metadata(context, schema.metadata) == []
        # Alembic does not compare constraints that have no name.
        for table in schema.metadata.tables.values():
            built = {
                tuple(each["column_names"]) for each in inspect(connection).get_unique_constraints(table.name)
            }
            unique = (each for each in table.constraints if type(each).__name__ == "UniqueConstraint")
            assert built == {tuple(each.columns.keys()) for each in unique}, table.name


def test_the_declared_format_is_the_last_migration():
    config = Config()
    config.set_main_option("script_location", "beliefkit.store:migrations")
    assert ScriptDirectory.from_config(config).get_heads() == [DATABASE_FORMAT]


def test_servers_that_start_together_on_a_new_database_all_open_it(database_url):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    servers = [
        subprocess.Popen([sys.executable, "-c", OPEN_ON_SIGNAL, database_url], **pipes) for _ in range(3)
    ]
    assert [server.stdout.readline() for server in servers] == ["ready\n"] * 3
    for server in servers:
        server.stdin.close()
    assert [(server.stdout.read(), server.wait()) for server in servers] == [("", 0)] * 3
    with connect(database_url) as database, database.reading() as connection:
        assert connection.scalars(text(f"SELECT * FROM {FORMAT_TABLE}")).all() == [DATABASE_FORMAT]


def test_a_database_from_a_newer_beliefkit_is_refused(database_url):
    with connect(database_url) as database, database.writing() as connection:
        connection.execute(text(f"UPDATE {FORMAT_TABLE} SET version_num = '9999'"))
    with pytest.raises(InputError, match="format 9999, which needs a newer beliefkit"):
        connect(database_url)


@pytest.mark.parametrize("uses_alembic", [None, "0001", "3f2a9c1b7e44"])
def test_another_programs_database_is_refused_and_left_alone(database_url, uses_alembic):
    engine = create_engine(address(database_url, STUDY))
    with engine.begin() as connection:
        connection.execute(text("CREATE TABLE invoices (amount INTEGER)"))
        if uses_alembic:
            connection.execute(text("CREATE TABLE alembic_version (version_num TEXT)"))
            connection.execute(text("INSERT INTO alembic_version VALUES (:v)"), {"v": uses_alembic})
    with pytest.raises(InputError, match="another program's tables"):
        connect(database_url)
    assert set(inspect(engine).get_table_names()) - {"alembic_version"} == {"invoices"}
    engine.dispose()


def test_a_file_that_is_no_database_is_refused_and_left_alone(tmp_path):
    file = tmp_path / "answers.csv"
    file.write_bytes(b"respondent,rain\n" * 100)
    with pytest.raises(BeliefkitError, match=r"answers\.csv.*not a database"):
        connect(file)
    assert file.read_bytes() == b"respondent,rain\n" * 100


def test_a_missing_file_is_not_created_by_a_command_that_only_reads(tmp_path):
    with pytest.raises(InputError, match="there is no database at"):
        connect(tmp_path / "typo.sqlite", create=False)
    assert not list(tmp_path.iterdir())


def test_an_unreachable_database_is_named_without_its_password():
    with pytest.raises(DatabaseUnavailable, match=r"127\.0\.0\.1") as caught:
        connect(f"postgresql://me:hunter2@127.0.0.1:{free_port()}/study")
    assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize(
    "given", ["mysql://me:hunter2@127.0.0.1/study", "sqlite://", "sqlite:///:memory:", "://"]
)
def test_an_address_that_cannot_keep_a_study_is_refused(given):
    with pytest.raises(InputError, match="--db") as caught:
        address(given, STUDY)
    assert "hunter2" not in str(caught.value)


def test_a_write_that_fails_halfway_stores_nothing(database_url):
    with connect(database_url) as database:
        with pytest.raises(IntegrityError), database.writing() as connection:
            for name in ("a", "b", "a"):
                add_setting(connection, name)
        with database.reading() as connection:
            assert count_settings(connection) == 0


def test_a_reader_keeps_its_view_and_does_not_hold_up_a_writer(database_url):
    with connect(database_url) as database:
        with database.reading() as reader:
            assert count_settings(reader) == 0
            with database.writing() as writer:
                add_setting(writer, "new")
            assert count_settings(reader) == 0
        with database.reading() as reader:
            assert count_settings(reader) == 1


def test_sqlite_syncs_its_log_at_every_commit(tmp_path):
    with connect(tmp_path / "study.sqlite") as database, database.writing() as connection:
        assert connection.exec_driver_sql("PRAGMA synchronous").scalar() == 2
    with closing(sqlite3.connect(tmp_path / "study.sqlite")) as file:
        assert file.execute("PRAGMA journal_mode").fetchone() == ("wal",)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not let an open file be moved")
def test_a_write_to_a_file_that_was_taken_away_is_not_reported_as_stored(tmp_path):
    with connect(tmp_path / "study.sqlite") as database:
        (tmp_path / "study.sqlite").rename(tmp_path / "moved.sqlite")
        with pytest.raises(DatabaseUnavailable, match="deleted, moved"), database.writing() as connection:
            add_setting(connection, "lost")


def test_a_role_that_may_not_make_tables_is_told_so(postgres, postgres_url):
    postgres.execute("CREATE ROLE visitor LOGIN")
    with pytest.raises(DatabaseUnavailable, match="permission denied") as caught:
        connect(postgres_url.replace("tests@", "visitor@") + "?password=hunter2")
    assert "hunter2" not in str(caught.value)


def test_an_empty_postgresql_database_is_not_taken_for_a_study_without_answers(postgres_url):
    with pytest.raises(InputError, match="there is no database at"):
        connect(postgres_url, create=False)
