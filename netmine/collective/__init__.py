"""Infer the classes of a network's nodes from those that are known."""

from netmine.collective.base import NodeClassifier
from netmine.collective.comparison import Comparison, compare, named
from netmine.collective.ego import EgoKernelClassifier
from netmine.collective.ica import ICA
from netmine.collective.propagation import LabelPropagation
from netmine.collective.spectral import SpectralClassifier

__all__ = [
    "ICA",
    "Comparison",
    "EgoKernelClassifier",
    "LabelPropagation",
    "NodeClassifier",
    "SpectralClassifier",
    "compare",
    "named",
]
