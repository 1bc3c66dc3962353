"""One-file HTML reports."""

from netmine.plot.reports.writing import report

__all__ = ["report"]
