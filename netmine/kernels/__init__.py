"""Graph kernels, as scikit-learn transformers on one Gram engine."""

from netmine.kernels.base import GraphKernel
from netmine.kernels.combined import VectorKernel, WeightedSum
from netmine.kernels.gaussian_process import GaussianProcessKernel
from netmine.kernels.graphlet import Graphlet
from netmine.kernels.isolation import IsolationKernel
from netmine.kernels.isolation_graph import IsolationGraphKernel
from netmine.kernels.nystroem import Nystroem
from netmine.kernels.shortest_path import ShortestPath
from netmine.kernels.stores import open_gram, write_gram
from netmine.kernels.walks import RandomWalk
from netmine.kernels.wasserstein import WassersteinWL
from netmine.kernels.weisfeiler_lehman import OptimalAssignment, WeisfeilerLehman

BY_NAME: dict[str, type[GraphKernel]] = {
    "wl": WeisfeilerLehman,
    "oa": OptimalAssignment,
    "sp": ShortestPath,
    "rw": RandomWalk,
    "graphlet": Graphlet,
    "wwl": WassersteinWL,
    "igk": IsolationGraphKernel,
}
"""The names that the command line knows."""

__all__ = [
    "GaussianProcessKernel",
    "GraphKernel",
    "Graphlet",
    "IsolationGraphKernel",
    "IsolationKernel",
    "Nystroem",
    "OptimalAssignment",
    "RandomWalk",
    "ShortestPath",
    "VectorKernel",
    "WassersteinWL",
    "WeightedSum",
    "WeisfeilerLehman",
    "open_gram",
    "write_gram",
]
