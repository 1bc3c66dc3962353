"""Figures and one-file HTML reports.

Each figure takes Matplotlib axes as `ax`, or makes them, and returns them.
"""

from netmine.plot.databases import database_map, kernel_matrix
from netmine.plot.evaluations import confusion_matrix, predictions, roc_curve
from netmine.plot.layouts import layout
from netmine.plot.measures import degree_distribution, distances, growth
from netmine.plot.networks import network, spectral_embedding
from netmine.plot.reports import report
from netmine.plot.structures import contributions, edit_path, match, structure

__all__ = [
    "confusion_matrix",
    "contributions",
    "database_map",
    "degree_distribution",
    "distances",
    "edit_path",
    "growth",
    "kernel_matrix",
    "layout",
    "match",
    "network",
    "predictions",
    "report",
    "roc_curve",
    "spectral_embedding",
    "structure",
]
