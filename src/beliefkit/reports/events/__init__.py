"""The report on reported probabilities."""

from beliefkit.reports.events.sections import binary_report

__all__ = ["binary_report"]
