"""Graph kernels, as scikit-learn transformers on one Gram engine."""

from netmine.kernels.base import GraphKernel
from netmine.kernels.shortest_path import ShortestPath
from netmine.kernels.stores import open_gram, write_gram
from netmine.kernels.walks import RandomWalk
from netmine.kernels.weisfeiler_lehman import OptimalAssignment, WeisfeilerLehman

BY_NAME: dict[str, type[GraphKernel]] = {
    "wl": WeisfeilerLehman,
    "oa": OptimalAssignment,
    "sp": ShortestPath,
    "rw": RandomWalk,
}
"""The names that the command line knows."""

__all__ = [
    "GraphKernel",
    "OptimalAssignment",
    "RandomWalk",
    "ShortestPath",
    "WeisfeilerLehman",
    "open_gram",
    "write_gram",
]
