from contextlib import ExitStack

import pytest

from tests.server.harness import serving


@pytest.fixture
def serve(write_study, database_url):
    """Serve a study's text until the test ends, once on each kind of database."""
    with ExitStack() as stack:
        yield lambda text, **options: stack.enter_context(serving(write_study(text), database_url, **options))


@pytest.fixture
def researcher(cli, tmp_path, database_url):
    """Run a command on the study that `serve` was given."""
    return lambda command, *arguments, code=0: cli(
        command, tmp_path / "study.toml", *arguments, "--db", database_url, code=code
    )
