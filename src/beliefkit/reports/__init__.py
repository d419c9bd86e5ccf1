"""Figures and the HTML report. No statistics."""
