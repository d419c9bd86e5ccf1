"""The report on distribution answers."""

from beliefkit.reports.distributions.sections import distribution_report, distribution_sections

__all__ = ["distribution_report", "distribution_sections"]
