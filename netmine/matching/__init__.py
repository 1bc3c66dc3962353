"""Match graphs: subgraph search, isomorphism, common subgraphs and edit distance."""

from netmine.matching.common.api import CommonSubgraph, common_subgraph, common_subgraph_distances
from netmine.matching.edit.costs import EditCosts
from netmine.matching.edit.distances import edit_distance, edit_distances
from netmine.matching.edit.neighbors import Neighbors, nearest_neighbors, within_distance
from netmine.matching.edit.path import EditDistance, Operation
from netmine.matching.isomorphism.api import find_isomorphism, is_isomorphic, isomorphism_classes
from netmine.matching.pairs import Distances
from netmine.matching.subgraphs.api import (
    contains,
    count_subgraphs,
    find_subgraphs,
    occurrence_matrix,
)

__all__ = [
    "CommonSubgraph",
    "Distances",
    "EditCosts",
    "EditDistance",
    "Neighbors",
    "Operation",
    "common_subgraph",
    "common_subgraph_distances",
    "contains",
    "count_subgraphs",
    "edit_distance",
    "edit_distances",
    "find_isomorphism",
    "find_subgraphs",
    "is_isomorphic",
    "isomorphism_classes",
    "nearest_neighbors",
    "occurrence_matrix",
    "within_distance",
]
