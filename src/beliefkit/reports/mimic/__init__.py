"""The report on a horse race between interfaces."""

from beliefkit.reports.mimic.files import read_mimic
from beliefkit.reports.mimic.sections import mimic_report, mimic_sections

__all__ = ["mimic_report", "mimic_sections", "read_mimic"]
