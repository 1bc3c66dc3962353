"""Distances between graphs, and what is built on each graph's nearest others."""

from netmine.learn.neighbors.network import neighborhood_graph
from netmine.learn.neighbors.spaces import Edits
from netmine.learn.neighbors.transductive import TransductiveClassifier
from netmine.learn.neighbors.voting import NeighborsClassifier, NeighborsRegressor

__all__ = [
    "Edits",
    "NeighborsClassifier",
    "NeighborsRegressor",
    "TransductiveClassifier",
    "neighborhood_graph",
]
