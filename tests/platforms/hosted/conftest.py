import pytest

from beliefkit.study import load_study
from tests.platforms.hosted.trips import set_up
from tests.studies import study_text


@pytest.fixture
def hosted(write_study, tmp_path):
    """Export a study made of these parts. Gives the study, and the platform that hosts it."""

    def host(target, *parts):
        study = load_study(write_study(study_text(*parts)))
        return study, set_up(study, target, tmp_path)

    return host
