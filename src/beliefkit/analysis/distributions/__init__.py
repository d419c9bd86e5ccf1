"""The analysis of whole distributions: statistics, fits, pools, scores, calibration and change."""

from beliefkit.analysis.distributions.answers import Answers
from beliefkit.analysis.distributions.change import Change
from beliefkit.analysis.distributions.layouts import read_answers
from beliefkit.analysis.distributions.question import QuestionSummary
from beliefkit.analysis.distributions.summary import DistributionAnalysis, analyze_distribution

__all__ = [
    "Answers",
    "Change",
    "DistributionAnalysis",
    "QuestionSummary",
    "analyze_distribution",
    "read_answers",
]
