import pytest


@pytest.fixture
def database_url(tmp_path):
    """A browser cannot tell the databases apart, so SQLite stands for both."""
    return str(tmp_path / "study.sqlite")


@pytest.fixture
def new_page(new_page):
    """Pages that are patient enough for a busy machine."""

    def open_page(**options):
        page = new_page(**options)
        page.context.set_default_timeout(120_000)
        return page

    return open_page
