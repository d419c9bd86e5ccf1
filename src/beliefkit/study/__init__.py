"""The study file: its schema, its checks, its templates and the respondents' wording."""

from beliefkit.study.load import StudyCheck, StudySource, check_study, load_study
from beliefkit.study.problems import Problem, StudyError
from beliefkit.study.study import NO_ARM, Study

__all__ = [
    "NO_ARM",
    "Problem",
    "Study",
    "StudyCheck",
    "StudyError",
    "StudySource",
    "check_study",
    "load_study",
]
