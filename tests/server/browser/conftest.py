import pytest


@pytest.fixture
def database_url(tmp_path):
    """A browser cannot tell the databases apart, so SQLite stands for both."""
    return str(tmp_path / "study.sqlite")
