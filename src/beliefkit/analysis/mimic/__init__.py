"""The analysis of the mimic task, in which interfaces are compared by how well people copy a target."""

from beliefkit.analysis.mimic.data import MimicData
from beliefkit.analysis.mimic.published import published_means
from beliefkit.analysis.mimic.summary import MimicAnalysis, analyze_mimic
from beliefkit.analysis.mimic.tidy import from_tidy

__all__ = ["MimicAnalysis", "MimicData", "analyze_mimic", "from_tidy", "published_means"]
