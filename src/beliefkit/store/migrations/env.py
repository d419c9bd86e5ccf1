"""Alembic's entry point. `database.py` passes it a connection that is already in a transaction."""

from alembic import context

from beliefkit.store.database import FORMAT_TABLE

context.configure(connection=context.config.attributes["connection"], version_table=FORMAT_TABLE)
context.run_migrations()
