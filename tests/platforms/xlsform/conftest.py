import pytest

from beliefkit.platforms.contract import ExportOptions
from beliefkit.platforms.export import export
from tests.platforms.xlsform.tablet import Tablet
from tests.studies import study_text


@pytest.fixture
def exported(tmp_path, write_study):
    """Export the study with these parts, and give the folder. The study is `study.toml` beside it."""

    def write(*parts, to="odk", **options):
        export(write_study(study_text(*parts)), to, tmp_path / "form", ExportOptions(**options))
        return tmp_path / "form"

    return write


@pytest.fixture
def tablet(exported):
    """Export a study, and load its form on JavaRosa."""
    return lambda *parts, **options: Tablet(exported(*parts, **options))
