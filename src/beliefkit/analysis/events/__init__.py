"""The analysis of reported probabilities of events."""

from beliefkit.analysis.events.binary import BinaryAnalysis, analyze_binary
from beliefkit.analysis.events.decision import Decision, decision_regression

__all__ = ["BinaryAnalysis", "Decision", "analyze_binary", "decision_regression"]
